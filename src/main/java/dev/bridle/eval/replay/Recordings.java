package dev.bridle.eval.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.agent.Event;
import dev.bridle.eval.report.RunFacts;
import dev.bridle.schema.Json;
import dev.bridle.schema.Rejected;
import dev.bridle.session.Caller;
import dev.bridle.session.RunSummary;
import dev.bridle.session.Runs;
import dev.bridle.session.Session;
import dev.bridle.session.Sessions;
import dev.bridle.session.internal.files.SessionFolders;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.nio.file.Path;

/** The recordings of stored runs. Nothing is recorded on the side: the log already holds it all. */
@Singleton
public final class Recordings {
    private final Runs runs;
    private final Sessions sessions;
    private final SessionFolders folders;

    Recordings(Runs runs, Sessions sessions, SessionFolders folders) {
        this.runs = runs;
        this.sessions = sessions;
        this.folders = folders;
    }

    public Uni<Recording> of(Caller caller, String runId) {
        return runs.load(caller, runId)
                .map(log -> {
                    if (RunFacts.of(log.events()).end().isEmpty()) {
                        throw notEnded(runId);
                    }
                    Session session = log.session();
                    return Recording.of(session.id(), workspaceOf(session), log.history(), log.events(), log.texts());
                })
                .chain(recording -> recording.run().all(Event.ToolWaiting.class).isEmpty()
                        ? Uni.createFrom().item(recording)
                        : runs.get(caller, runId)
                                .onItem()
                                .transformToMulti(run -> childrenOf(caller, run))
                                .onItem()
                                .transformToUniAndConcatenate(child -> of(caller, child.id()))
                                .collect()
                                .asList()
                                .map(recording::with));
    }

    /** A sub-agent that its parent's cancel has not yet reached is left out. */
    public Multi<RunSummary> childrenOf(Caller caller, RunSummary run) {
        return runs.children(caller, run).onItem().<RunSummary>disjoint().filter(child -> child.endSeq() != null);
    }

    /** The fields of the run's recording that come before its events and texts. */
    public Uni<JsonNode> headerOf(Caller caller, String runId) {
        return runs.get(caller, runId)
                .chain(run -> run.endSeq() == null
                        ? Uni.createFrom().failure(notEnded(runId))
                        : sessions.get(caller, run.sessionId()))
                .map(session -> Json.object()
                        .put("format", Recording.FORMAT)
                        .put("version", Recording.VERSION)
                        .put("sessionId", session.id())
                        .put("workspace", workspaceOf(session).toString()));
    }

    private Path workspaceOf(Session session) {
        return folders.of(session).root();
    }

    private static Rejected notEnded(String runId) {
        return new Rejected(Rejected.Kind.CONFLICT, "RUN_NOT_ENDED", "Run " + runId + " has not ended yet.");
    }
}
