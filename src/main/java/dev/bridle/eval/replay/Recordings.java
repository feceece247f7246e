package dev.bridle.eval.replay;

import dev.bridle.eval.report.RunFacts;
import dev.bridle.schema.Rejected;
import dev.bridle.session.Caller;
import dev.bridle.session.Runs;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;

/** The recordings of stored runs. Nothing is recorded on the side: the log already holds it all. */
@Singleton
public final class Recordings {
    private final Runs runs;

    Recordings(Runs runs) {
        this.runs = runs;
    }

    public Uni<Recording> of(Caller caller, String runId) {
        return runs.load(caller, runId).map(log -> {
            if (RunFacts.of(log.events()).end().isEmpty()) {
                throw new Rejected(Rejected.Kind.CONFLICT, "RUN_NOT_ENDED", "Run " + runId + " has not ended yet.");
            }
            return Recording.of(log.session().id(), log.workspace(), log.history(), log.events(), log.texts());
        });
    }
}
