package dev.bridle.tool.internal.snapshot;

import dev.bridle.config.internal.FileSettings;
import dev.bridle.tool.files.Place;
import dev.bridle.tool.files.ProtectedPaths;
import dev.bridle.tool.files.RealPaths;
import dev.bridle.tool.internal.FileStore;
import dev.bridle.tool.sandbox.Sandbox;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Records changes, each between a snapshot before it and one after. A failure to record never stops the work itself. */
@Singleton
public final class Snapshots {
    private static final Logger LOG = Logger.getLogger(Snapshots.class);

    /** A workspace that is too large would otherwise be walked again for every call. */
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMinutes(1);

    private record Pause(Instant until, String problem) {}

    /** A change that this process is recording. Closing it takes the second snapshot. */
    public final class Recording implements AutoCloseable {
        private final Journal journal;
        private final String run;
        private final Change change;

        /** Files that others are known to have written meanwhile. */
        private final Set<String> foreign = ConcurrentHashMap.newKeySet();

        private final CompletableFuture<Void> closed = new CompletableFuture<>();

        private Recording(Journal journal, String run, Change change) {
            this.journal = journal;
            this.run = run;
            this.change = change;
        }

        @Override
        public void close() {
            try {
                complete(journal, run, change, foreign, false);
            } finally {
                open.remove(change.id());
                closed.complete(null);
            }
        }
    }

    private final Map<String, Recording> open = new ConcurrentHashMap<>();
    private final Map<Path, Pause> paused = new ConcurrentHashMap<>();
    private final boolean enabled;
    private final FileStore store;
    private final Sandbox sandbox;
    private final ProtectedPaths protectedPaths;

    public Snapshots(FileSettings settings, FileStore store, Sandbox sandbox, ProtectedPaths protectedPaths) {
        this.enabled = settings.snapshots();
        this.store = store;
        this.sandbox = sandbox;
        this.protectedPaths = protectedPaths;
    }

    /**
     * Takes the first snapshot.
     *
     * @param runId absent for something that the user does
     * @param only the one file that can change, if that is known
     */
    public Recording begin(String journalName, @Nullable String runId, Path workspace, @Nullable Place only) {
        Journal journal = journal(journalName);
        String run = Objects.requireNonNullElse(runId, Journal.BY_USER);
        Path root = RealPaths.of(workspace.toAbsolutePath());
        paused.values().removeIf(pause -> pause.until().isBefore(Instant.now()));
        Pause pause = only == null ? paused.get(root) : null;
        String problem = pause != null ? pause.problem() : enabled ? null : "bridle.files.snapshots is false";
        if (problem == null) {
            try (Repository repository = open(root.toString())) {
                repository.keepFor(journal);
                String path = only == null ? null : root.relativize(only.real()).toString();
                Change change = Change.starting(root, path, new Scan(repository, protectedPaths).take(path));
                journal.write(run, change);
                Recording recording = new Recording(journal, run, change);
                open.put(change.id(), recording);
                return recording;
            } catch (IOException | RuntimeException e) {
                problem = warn(root.toString(), e);
                if (only == null) {
                    paused.put(root, new Pause(Instant.now().plus(PAUSE_AFTER_FAILURE), problem));
                }
            }
        }
        Change unrecorded = Change.of(root, List.of(), problem);
        writeOrWarn(journal, run, unrecorded);
        return new Recording(journal, run, unrecorded);
    }

    /** Says that someone else writes this file, so that a command which runs meanwhile is not held to have done it. */
    public void announce(Place file) {
        announce(
                file.root().toString(),
                List.of(file.root().relativize(file.real()).toString()));
    }

    /** Completes the run's changes that a crash left open, and waits for those that a cancel is still completing. */
    public void settle(String journalName, String runId) throws IOException {
        Journal journal = journal(journalName);
        open.values().stream()
                .filter(recording -> recording.run.equals(runId))
                .forEach(recording -> recording.closed.join());
        for (Change change : journal.read(runId)) {
            complete(journal, runId, change, Set.of(), true);
        }
    }

    /** Deletes the journal, and the recorded files that no other needs. */
    public void forget(String journalName) throws IOException {
        Journal journal = journal(journalName);
        for (String root : journal.roots()) {
            try (Repository repository = open(root)) {
                repository.forget(journal);
            }
        }
        FileStore.deleteTree(journal.folder());
    }

    /** For a workspace that has been deleted: keeps only the files that its changes name. */
    public void shrink(String journalName) throws IOException {
        for (String root : journal(journalName).roots()) {
            try (Repository repository = open(root)) {
                repository.prune();
            }
        }
    }

    Journal journal(String name) {
        return new Journal(store, name);
    }

    Git git(String root) {
        return new Git(sandbox, store.repository(root), Path.of(root));
    }

    Repository open(String root) throws IOException {
        return Repository.open(git(root), store);
    }

    void announce(String root, List<String> paths) {
        open.values().stream()
                .filter(other ->
                        other.change.only() == null && other.change.root().equals(root))
                .forEach(other -> other.foreign.addAll(paths));
    }

    /** The change as it would be if it ended now. */
    Change soFar(Repository repository, Change change, Set<String> foreign, boolean late) throws IOException {
        Snapshot before = change.before();
        if (before == null) {
            return change;
        }
        Snapshot after = new Scan(repository, protectedPaths).take(change.only());
        Predicate<String> isOwn = change.only() == null ? path -> !foreign.contains(path) : change.only()::equals;
        Map<String, String> leftOut = new TreeMap<>();
        for (Snapshot side : List.of(before, after)) {
            side.skipped().forEach((path, skipped) -> {
                if (!Objects.equals(before.skipped().get(path), after.skipped().get(path))) {
                    leftOut.put(path, skipped.reason());
                }
            });
        }
        // A file that was only ignored or huge before must not pass for a new one, which an undo would delete.
        List<Edit> edits = repository.between(before.tree(), after.tree()).stream()
                .filter(edit -> isOwn.test(edit.path()))
                .filter(edit ->
                        edit.before() != null || before.reasonFor(edit.path()).isEmpty())
                .filter(edit -> edit.after() != null || !after.skipped().containsKey(edit.path()))
                .toList();
        leftOut.keySet().removeIf(isOwn.negate());
        if (edits.size() > Scan.MAX_FILES) {
            throw new IOException("one call changed more than " + Scan.MAX_FILES + " files");
        }
        Change done = change.ended(edits, leftOut, late);
        return change.only() == null ? done.sparing(OnlyCopies.moved(before, done)) : done;
    }

    private void complete(Journal journal, String run, Change change, Set<String> foreign, boolean late) {
        Snapshot before = change.before();
        // A session that was deleted in the middle of a call has no journal any more.
        if (before == null || !Files.exists(journal.folder())) {
            return;
        }
        try (Repository repository = open(change.root())) {
            Change done = soFar(repository, change, foreign, late);
            if (change.only() != null && !done.changedNothing()) {
                announce(change.root(), List.of(change.only()));
            }
            journal.write(run, done.sparing(OnlyCopies.copied(before, done, journal, run)));

        } catch (IOException | RuntimeException e) {
            writeOrWarn(journal, run, change.failed(warn(change.root(), e)));
        }
    }

    private static void writeOrWarn(Journal journal, String run, Change change) {
        try {
            journal.write(run, change);
        } catch (IOException e) {
            warn(change.root(), e);
        }
    }

    private static String warn(String root, Exception cause) {
        String problem = Objects.requireNonNullElse(cause.getMessage(), cause.toString());
        LOG.warnf("A change in %s is not recorded, and cannot be undone: %s", root, problem);
        return problem;
    }
}
