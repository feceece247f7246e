package dev.bridle.session.internal.runs;

import dev.bridle.agent.Command;
import dev.bridle.agent.TraceOrigin;
import dev.bridle.schema.Rejected;
import dev.bridle.session.Caller;
import dev.bridle.session.Session;
import dev.bridle.session.Sessions;
import dev.bridle.session.internal.tables.SessionRows;
import dev.bridle.store.Database;
import dev.bridle.store.Sql;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Sends a prompt to a session, or to a new one. The same message id from the same user always goes to the same session. */
@Singleton
public final class RunRequests {
    private final Database database;
    private final Sessions sessions;

    public RunRequests(Database database, Sessions sessions) {
        this.database = database;
        this.sessions = sessions;
    }

    /**
     * Gives the id of the session that took the prompt.
     *
     * @param differs whether the request asks for what the session does not have, which only a repeat may
     */
    public Uni<String> send(
            Caller caller,
            String sessionId,
            Predicate<Session> differs,
            Command.Prompt prompt,
            boolean mayRepeat,
            @Nullable TraceOrigin origin) {
        return sessions.get(caller, sessionId)
                .chain(session -> {
                    if (differs.test(session)) {
                        return database.read(sql -> find(sql, caller, prompt)
                                .orElseThrow(() -> Rejected.badInput(
                                        "A new session's fields cannot change the session that 'sessionId' names.")));
                    }
                    return claim(caller, prompt, mayRepeat, sessionId);
                })
                .call(id -> sessions.submit(caller, id, prompt, origin));
    }

    /** As above, to the session that {@code create} makes. That session is deleted again if the prompt does not go to it. */
    public Uni<String> send(
            Caller caller,
            Uni<Session> create,
            Command.Prompt prompt,
            boolean mayRepeat,
            @Nullable TraceOrigin origin) {
        Uni<Optional<String>> known = mayRepeat
                ? database.read(sql -> find(sql, caller, prompt))
                : Uni.createFrom().item(Optional.empty());
        return known.chain(earlier -> earlier.isPresent()
                ? sessions.submit(caller, earlier.get(), prompt, origin).replaceWith(earlier.get())
                : create.chain(made -> claim(caller, prompt, mayRepeat, made.id())
                        .call(id -> sessions.submit(caller, id, prompt, origin))
                        .onItemOrFailure()
                        .call((id, failure) ->
                                made.id().equals(id) ? Uni.createFrom().voidItem() : deleteIfUnused(made))));
    }

    /** Gives the session that the prompt's id belongs to, which is this one unless it was sent before. */
    private Uni<String> claim(Caller caller, Command.Prompt prompt, boolean mayRepeat, String sessionId) {
        if (!mayRepeat) {
            return Uni.createFrom().item(sessionId);
        }
        return database.write(sessionId, sql -> {
            sql.queue(
                    "INSERT INTO run_requests VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                    caller.user(),
                    prompt.id(),
                    sessionId);
            return find(sql, caller, prompt).orElseThrow();
        });
    }

    private Uni<Boolean> deleteIfUnused(Session made) {
        return database.write(made.id(), sql -> {
                    boolean unused = sql.update(
                                    "UPDATE sessions SET fence = fence + 1 WHERE id = ? AND last_seq = ?",
                                    made.id(),
                                    made.lastSeq())
                            == 1;
                    if (unused) {
                        SessionRows.delete(sql, made.id());
                    }
                    return unused;
                })
                .onFailure()
                .recoverWithItem(false);
    }

    private static Optional<String> find(Sql sql, Caller caller, Command.Prompt prompt) throws SQLException {
        return sql.first(
                "SELECT session_id FROM run_requests WHERE user_name = ? AND id = ?",
                row -> row.getString(1),
                caller.user(),
                prompt.id());
    }
}
