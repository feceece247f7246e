package dev.bridle.api.agui;

import dev.bridle.agent.Command;
import dev.bridle.agent.TraceOrigin;
import dev.bridle.schema.Ids;
import dev.bridle.schema.Json;
import dev.bridle.schema.Rejected;
import dev.bridle.session.Caller;
import dev.bridle.session.Session;
import dev.bridle.session.Sessions;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hands an AG-UI request to the session behind its thread. */
@Singleton
final class Threads {
    private final Sessions sessions;

    Threads(Sessions sessions) {
        this.sessions = sessions;
    }

    /** Gives the session's id, once the request's commands are committed. */
    Uni<String> submit(Caller caller, RunAgentInput input, @Nullable TraceOrigin origin) {
        List<Command> commands = input.commands();
        return sessionOf(caller, input).chain(session -> {
            Uni<Void> committed = Uni.createFrom().voidItem();
            // A waiting session takes only answers, and any other only a prompt. The view explains the rest, or
            // replays it if the request was sent before.
            if (input.resumes() == (session.status() == Session.Status.WAITING)) {
                for (Command command : commands) {
                    committed = committed.chain(() -> sessions.submit(caller, session.id(), command, origin)
                            .onFailure(failure -> is(failure, Rejected.Kind.BAD_INPUT))
                            .recoverWithNull());
                }
            }
            return committed.replaceWith(session.id());
        });
    }

    /** Clients choose thread ids, so two users may choose the same. The session's id follows from both. */
    private Uni<Session> sessionOf(Caller caller, RunAgentInput input) {
        String id = "ses_" + Ids.hash(Json.write(List.of(caller.user(), input.threadId())));
        Caller owner = new Caller(caller.user(), false);
        return sessions.get(owner, input.threadId())
                .onFailure(failure -> is(failure, Rejected.Kind.NOT_FOUND))
                .recoverWithUni(() -> sessions.get(owner, id))
                .onFailure(failure -> is(failure, Rejected.Kind.NOT_FOUND) && !input.resumes())
                .recoverWithUni(() -> sessions.getOrCreate(caller, id, input.newSession()));
    }

    private static boolean is(Throwable failure, Rejected.Kind kind) {
        return failure instanceof Rejected rejected && rejected.kind() == kind;
    }
}
