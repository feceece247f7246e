package dev.bridle.tool.internal.snapshot;

import dev.bridle.tool.Workspace;
import dev.bridle.tool.files.WorkspaceFiles;
import dev.bridle.tool.internal.Diffs;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads recorded changes, and goes back through them. */
@Singleton
public final class FileHistory {
    /** A run, and the journal that its session writes to. */
    public record Source(String journal, String runId, boolean ended) {}

    private static final int MAX_DIFF_CHARS = 2_000_000;
    private static final int MAX_DIFFS = 1_000;
    private static final int MAX_NAMED = 10;

    private final Snapshots snapshots;
    private final WorkspaceFiles files;

    public FileHistory(Snapshots snapshots, WorkspaceFiles files) {
        this.snapshots = snapshots;
        this.files = files;
    }

    /** What the runs' calls have done, without those that are still running. */
    public ChangeSet changes(List<Source> runs) throws IOException {
        List<Change> changes = new ArrayList<>();
        for (Source run : runs) {
            if (run.ended()) {
                snapshots.settle(run.journal(), run.runId());
            }
            changes.addAll(snapshots.journal(run.journal()).read(run.runId()));
        }
        return new ChangeSet(changes);
    }

    /** By path, for text files and as far as the limits go. */
    public Map<String, String> diffs(ChangeSet changes, Predicate<String> shown) throws IOException {
        Map<String, String> diffs = new HashMap<>();
        long chars = 0;
        try (Blobs blobs = new Blobs(snapshots.git(changes.root()))) {
            for (String path :
                    changes.paths().stream().filter(shown).limit(MAX_DIFFS).toList()) {
                for (Edit edit : chars < MAX_DIFF_CHARS ? changes.editsOf(path) : List.<Edit>of()) {
                    Diffs.unified(
                                    path,
                                    edit.before() == null ? null : blobs.read(edit.before()),
                                    edit.after() == null ? null : blobs.read(edit.after()))
                            .ifPresent(diff -> diffs.merge(path, diff, String::concat));
                }
                chars += diffs.getOrDefault(path, "").length();
            }
        }
        return diffs;
    }

    /**
     * Puts all the files back, or none. One that is back already is passed over, so an undo that a crash cut short is
     * finished by the next.
     */
    public void undo(String journal, ChangeSet changes, Workspace workspace) throws IOException {
        if (changes.paths().isEmpty()) {
            return;
        }
        try (Repository repository = snapshots.open(changes.root());
                Blobs blobs = new Blobs(repository.git)) {
            Restorer restorer = new Restorer(files, workspace, blobs);
            List<Edit> edits = new ArrayList<>();
            List<String> changed = new ArrayList<>();
            for (String path : changes.paths()) {
                Edit back = changes.overall(path).reversed();
                Version now = restorer.versionOf(path);
                if (Objects.equals(now, back.after())) {
                    continue;
                }
                if (Objects.equals(now, back.before()) && changes.editsOf(path).size() == 1) {
                    edits.add(back);
                } else {
                    changed.add(path);
                }
            }
            if (!changed.isEmpty()) {
                throw Restorer.changedSince(
                        named(changed) + " changed after the run wrote " + (changed.size() == 1 ? "it" : "them"));
            }
            snapshots.announce(changes.root(), changes.paths());
            // A fork from an earlier time must take the undo back too.
            snapshots.journal(journal).write(Journal.BY_USER, Change.of(Path.of(changes.root()), edits, null));
            restorer.applyAll(edits);
        }
    }

    public boolean isUndone(Source run) {
        return snapshots.journal(run.journal()).isUndone(run.runId());
    }

    public void markUndone(Source run) throws IOException {
        snapshots.journal(run.journal()).markUndone(run.runId());
    }

    /** Copies a session's own folder, and takes back in the copy all that was done after that time. */
    public void copy(String journalName, Workspace from, Workspace to, @Nullable Instant time) throws IOException {
        FolderCopy.copy(files, from, to);
        if (time == null) {
            return;
        }
        List<Change> later = new ArrayList<>();
        for (Change change : snapshots.journal(journalName).readAll()) {
            if (!change.started().isBefore(time)) {
                later.add(change.before() == null ? change : soFar(change));
            }
        }
        ChangeSet changes = new ChangeSet(later);
        try (Blobs blobs = new Blobs(snapshots.git(changes.root()))) {
            Restorer restorer = new Restorer(files, to, blobs);
            List<Edit> edits = new ArrayList<>();
            for (String path : changes.paths()) {
                Edit back = new Edit(
                        path, restorer.versionOf(path), changes.overall(path).before());
                if (!Objects.equals(back.before(), back.after())) {
                    edits.add(back);
                }
            }
            for (Edit edit : Restorer.deletionsFirst(edits)) {
                restorer.apply(edit);
            }
        }
    }

    /** The first few, and how many more there are. */
    public static String named(Collection<String> paths) {
        return paths.stream().limit(MAX_NAMED).collect(Collectors.joining(", "))
                + (paths.size() > MAX_NAMED ? " and " + (paths.size() - MAX_NAMED) + " more" : "");
    }

    private Change soFar(Change running) throws IOException {
        try (Repository repository = snapshots.open(running.root())) {
            return snapshots.soFar(repository, running, Set.of(), false);
        }
    }
}
