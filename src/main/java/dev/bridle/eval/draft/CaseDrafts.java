package dev.bridle.eval.draft;

import dev.bridle.eval.cases.SuiteFolder;
import dev.bridle.eval.replay.Recordings;
import dev.bridle.schema.Rejected;
import dev.bridle.session.Caller;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.inject.Singleton;

/** Makes cases of stored runs, and saves them for admins. */
@Singleton
public final class CaseDrafts {
    private final Recordings recordings;
    private final SuiteFolder folder;

    CaseDrafts(Recordings recordings, SuiteFolder folder) {
        this.recordings = recordings;
        this.folder = folder;
    }

    public Uni<CaseDraft> from(Caller caller, String runId, CaseRequest request) {
        if (request.save() && !caller.admin()) {
            throw new Rejected(Rejected.Kind.FORBIDDEN, "FORBIDDEN", "Only an admin may save a case on the server.");
        }
        return recordings
                .of(caller, runId)
                .emitOn(Infrastructure.getDefaultWorkerPool())
                .map(recording -> CaseDraft.of(recording, request))
                .map(draft -> request.save() ? draft.savedAs(folder.save(draft.evalCase())) : draft);
    }
}
