package dev.bridle.eval.replay;

import dev.bridle.eval.report.RunFacts;
import dev.bridle.schema.Rejected;
import dev.bridle.session.Caller;
import dev.bridle.session.Runs;
import dev.bridle.session.Session;
import dev.bridle.tool.Workspaces;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.nio.file.Path;

/** The recordings of stored runs. Nothing is recorded on the side: the log already holds it all. */
@Singleton
public final class Recordings {
    private final Runs runs;
    private final Provider<Workspaces> workspaces;

    Recordings(Runs runs, Provider<Workspaces> workspaces) {
        this.runs = runs;
        this.workspaces = workspaces;
    }

    public Uni<Recording> of(Caller caller, String runId) {
        return runs.load(caller, runId).map(log -> {
            if (RunFacts.of(log.events()).end().isEmpty()) {
                throw new Rejected(Rejected.Kind.CONFLICT, "RUN_NOT_ENDED", "Run " + runId + " has not ended yet.");
            }
            Session session = log.session();
            Path workspace = session.workspace() != null
                    ? Path.of(session.workspace())
                    : workspaces.get().of(session.user()).root();
            return Recording.of(session.id(), workspace, log.history(), log.events(), log.texts());
        });
    }
}
