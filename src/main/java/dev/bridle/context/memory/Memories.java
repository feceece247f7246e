package dev.bridle.context.memory;

import dev.bridle.schema.Ids;
import dev.bridle.schema.Rejected;
import dev.bridle.store.Database;
import dev.bridle.store.Sql;
import dev.bridle.telemetry.Secrets;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;

/** Each user's remembered notes. All of them go into every run, so they are few and short. */
@Singleton
public final class Memories {
    static final int MAX_NOTE_CHARS = 2_000;
    static final int MAX_TOTAL_CHARS = 20_000;

    public record Memory(String id, String text, Instant createdAt) {}

    private final Database database;
    private final Secrets secrets;

    public Memories(Database database, Secrets secrets) {
        this.database = database;
        this.secrets = secrets;
    }

    /** Oldest first. */
    public Uni<List<Memory>> list(String user) {
        return database.read(sql -> all(sql, user));
    }

    /** A note that is there already is kept once. A full memory refuses, and drops nothing. */
    public Uni<Memory> remember(String user, String note) {
        String text = secrets.mask(note).replace("\r\n", "\n").strip();
        if (text.isEmpty() || text.length() > MAX_NOTE_CHARS) {
            return Uni.createFrom()
                    .failure(Rejected.badInput("text must have 1 to " + MAX_NOTE_CHARS + " characters."));
        }
        Memory added =
                new Memory(Ids.hash(text).substring(0, 12), text, Instant.ofEpochMilli(System.currentTimeMillis()));
        return database.write("memory " + user, sql -> {
            int chars = text.length();
            for (Memory kept : all(sql, user)) {
                if (kept.id().equals(added.id())) {
                    return kept;
                }
                chars += kept.text().length();
            }
            if (chars > MAX_TOTAL_CHARS) {
                throw new Rejected(
                        Rejected.Kind.CONFLICT,
                        "MEMORY_FULL",
                        "The memory holds " + MAX_TOTAL_CHARS + " characters at most. The user can delete old notes.");
            }
            sql.update(
                    "INSERT INTO memories (user_name, id, ordinal, body, created_at) VALUES"
                            + " (?, ?, (SELECT COALESCE(MAX(ordinal), 0) + 1 FROM memories WHERE user_name = ?), ?, ?)"
                            + " ON CONFLICT DO NOTHING",
                    user,
                    added.id(),
                    user,
                    text,
                    added.createdAt());
            return added;
        });
    }

    public Uni<Void> forget(String user, String id) {
        return database.write(
                        "memory " + user,
                        sql -> sql.update("DELETE FROM memories WHERE user_name = ? AND id = ?", user, id))
                .invoke(deleted -> {
                    if (deleted == 0) {
                        throw Rejected.notFound("remembered note '" + id + "'");
                    }
                })
                .replaceWithVoid();
    }

    public Uni<Void> forgetAll(String user) {
        return database.write("memory " + user, sql -> sql.update("DELETE FROM memories WHERE user_name = ?", user))
                .replaceWithVoid();
    }

    private static List<Memory> all(Sql sql, String user) throws SQLException {
        return sql.list(
                "SELECT id, body, created_at FROM memories WHERE user_name = ? ORDER BY ordinal, id",
                row -> new Memory(row.getString(1), row.getString(2), Instant.ofEpochMilli(row.getLong(3))),
                user);
    }
}
