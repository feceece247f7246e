package dev.bridle.session.internal.files;

import dev.bridle.agent.Event;
import dev.bridle.schema.Rejected;
import dev.bridle.session.Caller;
import dev.bridle.session.RunSummary;
import dev.bridle.session.Runs;
import dev.bridle.session.Session;
import dev.bridle.session.Sessions;
import dev.bridle.session.internal.access.Permissions;
import dev.bridle.session.internal.content.ContentStore;
import dev.bridle.session.internal.driver.Drivers;
import dev.bridle.session.internal.tables.PackedEvent;
import dev.bridle.store.Database;
import dev.bridle.telemetry.Secrets;
import dev.bridle.tool.Workspace;
import dev.bridle.tool.files.Place;
import dev.bridle.tool.internal.AgentRules;
import dev.bridle.tool.internal.FileProblems;
import dev.bridle.tool.internal.FileStore;
import dev.bridle.tool.internal.snapshot.ChangeSet;
import dev.bridle.tool.internal.snapshot.FileHistory;
import dev.bridle.tool.permission.Policy;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What a run and its sub-agents did to files, and its undoing. */
@Singleton
public final class RunChanges {
    private static final String TOPIC = "undo";
    private static final String NOT_COVERED = "Ignored files, files over 10 MB, .git folders, empty folders and effects"
            + " outside the workspace are not recorded, and an undo leaves them as they are.";

    /** {@code diff} is absent for a file that is binary or too large. */
    public record ChangedFile(
            String path, String change, @Nullable String diff) {}

    /** A file or folder that the run changed, and that an undo does not put back. */
    public record LeftOut(String path, String reason) {}

    public record Changes(
            List<ChangedFile> changes, List<LeftOut> leftOut, List<String> warnings, boolean undone, String note) {}

    private record Tree(RunSummary run, Session session, List<FileHistory.Source> sources) {
        FileHistory.Source top() {
            return sources.get(0);
        }
    }

    private interface Work {
        Changes run(Tree tree) throws IOException;
    }

    /** So that a double click tells the model once. */
    private final Set<String> undoing = ConcurrentHashMap.newKeySet();

    private final Database database;
    private final Runs runs;
    private final Sessions sessions;
    private final Drivers drivers;
    private final SessionFolders folders;
    private final FileHistory history;
    private final AgentRules rules;
    private final Secrets secrets;

    RunChanges(
            Database database,
            Runs runs,
            Sessions sessions,
            Drivers drivers,
            SessionFolders folders,
            FileHistory history,
            AgentRules rules,
            Secrets secrets) {
        this.database = database;
        this.runs = runs;
        this.sessions = sessions;
        this.drivers = drivers;
        this.folders = folders;
        this.history = history;
        this.rules = rules;
        this.secrets = secrets;
    }

    public Uni<Changes> of(Caller caller, String runId) {
        return with(caller, runId, tree -> {
            ChangeSet changes = history.changes(tree.sources());
            Policy policy = rules.of(tree.session().agent());
            Workspace workspace = folders.of(tree.session());
            return describe(
                    changes,
                    history.diffs(changes, path -> !policy.deniesPath("read_file", Place.of(workspace, path))),
                    history.isUndone(tree.top()));
        });
    }

    /** Undoing a run again touches nothing. */
    public Uni<Changes> undo(Caller caller, String runId) {
        return with(caller, runId, tree -> {
            Permissions.checkOwner(caller, tree.session());
            if (!undoing.add(runId)) {
                throw conflict("SESSION_BUSY", "This run is being undone already.");
            }
            try {
                ChangeSet changes = history.changes(tree.sources());
                if (!history.isUndone(tree.top())) {
                    undo(tree, changes);
                }
                return describe(changes, Map.of(), true);
            } finally {
                undoing.remove(runId);
            }
        });
    }

    /** The mark comes last, so that after a crash the next request does what is left. */
    private void undo(Tree tree, ChangeSet changes) throws IOException {
        Session session = tree.session();
        if (tree.run().parentRunId() != null) {
            throw Rejected.badInput(
                    "A sub-agent's run is undone with its parent, " + tree.run().parentRunId() + ".");
        }
        if (!tree.sources().stream().allMatch(FileHistory.Source::ended)) {
            throw conflict("RUN_NOT_ENDED", "Run " + tree.run().id() + " has not ended yet. Cancel it first.");
        }
        if (session.status() != Session.Status.IDLE) {
            throw conflict("SESSION_BUSY", "The session has another run. Wait for it, or cancel it.");
        }
        if (!changes.problems().isEmpty()) {
            throw conflict("NOT_RECORDED", "Nothing was undone. " + String.join(" ", warningsOf(changes)));
        }
        history.undo(tree.top().journal(), changes, folders.existing(session));
        if (!changes.paths().isEmpty() && !wasTold(tree.run())) {
            drivers.with(session.id(), driver -> driver.tell(noticeOf(tree.run(), changes)))
                    .await()
                    .indefinitely();
        }
        history.markUndone(tree.top());
    }

    /** Whether an undo that a crash cut short has already stored its notice, which names the run. */
    private boolean wasTold(RunSummary run) {
        List<String> mentions = database.read(sql -> sql.list(
                        "SELECT body FROM events WHERE session_id = ? AND seq > ? AND body LIKE ?",
                        row -> row.getString(1),
                        run.sessionId(),
                        run.endSeq(),
                        "%" + run.id() + "%"))
                .await()
                .indefinitely();
        return mentions.stream()
                .anyMatch(body -> PackedEvent.read(body).stored().event() instanceof Event.Notice notice
                        && notice.topic().equals(TOPIC)
                        && notice.text().startsWith(openingOfNotice(run)));
    }

    private static String openingOfNotice(RunSummary run) {
        return "The user undid the changes to files that you made in " + run.id() + ",";
    }

    private Event.Notice noticeOf(RunSummary run, ChangeSet changes) {
        String text = openingOfNotice(run) + " for the request \""
                + Objects.requireNonNullElse(run.request(), "") + "\". These are again as they were before it: "
                + FileHistory.named(changes.paths()) + "."
                + (changes.leftOut().isEmpty()
                        ? ""
                        : " These were not put back: "
                                + FileHistory.named(changes.leftOut().keySet()) + ".")
                + " Do not make those changes again unless you are asked to.";
        return new Event.Notice(
                TOPIC, secrets.mask(text), changes.paths().stream().limit(100).toList());
    }

    private Changes describe(ChangeSet changes, Map<String, String> diffs, boolean undone) {
        return new Changes(
                changes.paths().stream()
                        .map(path -> new ChangedFile(
                                path,
                                changes.kindOf(path),
                                diffs.containsKey(path) ? secrets.mask(diffs.get(path)) : null))
                        .toList(),
                changes.leftOut().entrySet().stream()
                        .map(entry -> new LeftOut(entry.getKey(), entry.getValue()))
                        .toList(),
                warningsOf(changes),
                undone,
                NOT_COVERED);
    }

    private static List<String> warningsOf(ChangeSet changes) {
        List<String> warnings = new ArrayList<>();
        changes.problems().forEach(problem -> warnings.add("A call's changes were not recorded: " + problem + "."));
        if (changes.isLate()) {
            warnings.add("The server stopped during a call, so what others changed while it was down is listed too.");
        }
        return warnings;
    }

    private Uni<Changes> with(Caller caller, String runId, Work work) {
        return ContentStore.onWorker(() -> {
            RunSummary run = runs.get(caller, runId).await().indefinitely();
            Session session = sessions.get(caller, run.sessionId()).await().indefinitely();
            List<FileHistory.Source> sources = new ArrayList<>();
            collect(run, session, sources);
            try {
                return work.run(new Tree(run, session, sources));
            } catch (IOException e) {
                throw new Rejected(
                        Rejected.Kind.UNAVAILABLE,
                        "SNAPSHOTS_UNAVAILABLE",
                        "The run's changes cannot be read: " + FileProblems.cause(e));
            }
        });
    }

    /** As their owner, since an approver of the parent need not be one of the sub-agents. */
    private void collect(RunSummary run, Session top, List<FileHistory.Source> sources) {
        String journal = FileStore.isOwnFolder(top.workspace()) ? SessionFolders.journalOf(top) : run.sessionId();
        sources.add(new FileHistory.Source(journal, run.id(), run.endSeq() != null));
        runs.children(new Caller(top.user(), false), run)
                .await()
                .indefinitely()
                .forEach(child -> collect(child, top, sources));
    }

    private static Rejected conflict(String code, String message) {
        return new Rejected(Rejected.Kind.CONFLICT, code, message);
    }
}
