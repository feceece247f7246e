package dev.bridle.eval.draft;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.agent.Event;
import dev.bridle.context.Agents;
import dev.bridle.eval.cases.SuiteFolder;
import dev.bridle.eval.replay.Recording;
import dev.bridle.eval.replay.Recordings;
import dev.bridle.model.Models;
import dev.bridle.schema.Json;
import dev.bridle.schema.Rejected;
import dev.bridle.session.Caller;
import dev.bridle.session.Session;
import dev.bridle.session.Sessions;
import dev.bridle.tool.internal.FileStore;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes cases that run as their runs did, and saves them for admins. */
@Singleton
public final class CaseDrafts {
    private final Provider<Recordings> recordings;
    private final Provider<Sessions> sessions;
    private final SuiteFolder folder;
    private final Agents agents;
    private final Models models;
    private final Provider<FileStore> files;

    CaseDrafts(
            Provider<Recordings> recordings,
            Provider<Sessions> sessions,
            SuiteFolder folder,
            Agents agents,
            Models models,
            Provider<FileStore> files) {
        this.recordings = recordings;
        this.sessions = sessions;
        this.folder = folder;
        this.agents = agents;
        this.models = models;
        this.files = files;
    }

    public Uni<CaseDraft> from(Caller caller, String runId, CaseRequest request) {
        if (request.save() && !caller.admin()) {
            throw new Rejected(Rejected.Kind.FORBIDDEN, "FORBIDDEN", "Only an admin may save a case on the server.");
        }
        return recordings
                .get()
                .of(caller, runId)
                .chain(recording -> sessions.get()
                        .get(caller, recording.sessionId())
                        .emitOn(Infrastructure.getDefaultWorkerPool())
                        .map(session -> draft(
                                recording, request, request.fixture() == null ? placeOf(session) : Json.object())))
                .map(draft -> request.save() ? draft.savedAs(folder.save(draft.evalCase())) : draft);
    }

    /** From a file, which may come from another machine. It opens no database. */
    public CaseDraft from(Recording recording, CaseRequest request) {
        return draft(recording, request, Json.object());
    }

    private CaseDraft draft(Recording recording, CaseRequest request, ObjectNode place) {
        return CaseDraft.of(
                recording, request, place.put("model", modelOf(recording.run().start())));
    }

    /** A session's own folder may be gone, as an eval attempt's always is. */
    private ObjectNode placeOf(Session session) {
        if (session.workspace() != null) {
            Path root = files.get().workspace(session.workspace());
            return Json.object().put("workspace", Files.isDirectory(root) ? root.toString() : null);
        }
        return Json.object().put("user", session.user().equals(Caller.LOCAL.user()) ? null : session.user());
    }

    /** Absent where it is the agent's own, so that the case follows the settings. */
    private @Nullable String modelOf(Event.RunStart start) {
        String recorded = start.fingerprint().model();
        String name = models.aliases().stream()
                .filter(alias -> models.resolve(alias).name().equals(recorded))
                .findFirst()
                .orElse(recorded.split(",", 2)[0]);
        String own = agents.names().contains(start.agent())
                ? agents.get(start.agent()).model()
                : null;
        return name.isEmpty() || name.equals(Objects.requireNonNullElse(own, Models.DEFAULT)) ? null : name;
    }
}
