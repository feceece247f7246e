package dev.bridle.tool.internal.snapshot;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Several changes taken together, file by file. */
public final class ChangeSet {
    /** A file's edits in a row, with nobody else's between them. */
    private record Stretch(Edit edit, Instant ended) {}

    private final Map<String, List<Stretch>> byPath = new TreeMap<>();
    private final SortedMap<String, String> leftOut = new TreeMap<>();
    private final Set<String> problems = new LinkedHashSet<>();
    private @Nullable String root;
    private boolean late;

    ChangeSet(List<Change> changes) {
        changes.stream().sorted(Comparator.comparing(Change::started)).forEach(this::add);
        byPath.values()
                .forEach(stretches ->
                        stretches.removeIf(stretch -> Objects.equals(stretch.edit.before(), stretch.edit.after())));
        byPath.values().removeIf(List::isEmpty);
    }

    public List<String> paths() {
        return List.copyOf(byPath.keySet());
    }

    /** {@code added}, {@code modified} or {@code deleted}. */
    public String kindOf(String path) {
        Edit edit = overall(path);
        return edit.after() == null ? "deleted" : edit.before() == null ? "added" : "modified";
    }

    /** Files that changed and were not recorded, with the reason. */
    public SortedMap<String, String> leftOut() {
        return leftOut;
    }

    /** Why some calls were not recorded at all. */
    public Set<String> problems() {
        return problems;
    }

    /** Whether a call's second snapshot was taken only after a crash. */
    public boolean isLate() {
        return late;
    }

    /** The workspace in which they were recorded. */
    String root() {
        return Objects.requireNonNullElse(root, "");
    }

    /** More than one where someone else changed the file between two calls. */
    List<Edit> editsOf(String path) {
        return byPath.getOrDefault(path, List.of()).stream().map(Stretch::edit).toList();
    }

    Edit overall(String path) {
        List<Edit> edits = editsOf(path);
        return new Edit(path, edits.get(0).before(), edits.get(edits.size() - 1).after());
    }

    private void add(Change change) {
        root = change.root();
        late |= change.late();
        leftOut.putAll(change.leftOut());
        // What earlier calls did to such a file is not undone either.
        change.onlyCopies().forEach(byPath::remove);
        Optional.ofNullable(change.problem()).ifPresent(problems::add);
        for (Edit edit : change.edits()) {
            List<Stretch> stretches = byPath.computeIfAbsent(edit.path(), path -> new ArrayList<>());
            Stretch last = stretches.isEmpty() ? null : stretches.get(stretches.size() - 1);
            // Sub-agents work at the same time, and then each sees part of what the other did.
            boolean follows = last != null
                    && (Objects.equals(last.edit.after(), edit.before())
                            || change.started().isBefore(last.ended));
            if (last == null || !follows) {
                stretches.add(new Stretch(edit, change.ended()));
            } else if (!change.ended().isBefore(last.ended)) {
                stretches.set(
                        stretches.size() - 1,
                        new Stretch(new Edit(edit.path(), last.edit.before(), edit.after()), change.ended()));
            }
        }
    }
}
