package dev.bridle.tool.internal.snapshot;

import dev.bridle.schema.Ids;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What one call, upload or undo did to a workspace. This is a stored format. It is written before a call starts, with
 * {@code before}, so that it can be completed after a crash.
 *
 * @param only the one file that it can change, if that is known
 * @param leftOut files that changed and were not recorded, with the reason
 * @param late whether it was completed only after a crash
 * @param problem why nothing was recorded
 */
record Change(
        String id,
        String root,
        @Nullable String only,
        Instant started,
        Instant ended,
        @Nullable Snapshot before,
        List<Edit> edits,
        Map<String, String> leftOut,
        boolean late,
        @Nullable String problem) {

    static Change starting(Path root, @Nullable String only, Snapshot before) {
        Instant now = Instant.now();
        return new Change(
                Ids.ordered("chg"), root.toString(), only, now, now, before, List.of(), Map.of(), false, null);
    }

    static Change of(Path root, List<Edit> edits, @Nullable String problem) {
        Instant now = Instant.now();
        return new Change(Ids.ordered("chg"), root.toString(), null, now, now, null, edits, Map.of(), false, problem);
    }

    Change ended(List<Edit> found, Map<String, String> unrecorded, boolean afterCrash) {
        return new Change(id, root, only, started, Instant.now(), null, found, unrecorded, afterCrash, null);
    }

    /** With these files left out, so that an undo does not touch them. */
    Change sparing(Set<String> paths) {
        List<Edit> rest =
                edits.stream().filter(edit -> !paths.contains(edit.path())).toList();
        Map<String, String> unrecorded = new TreeMap<>(leftOut);
        paths.forEach(path -> unrecorded.put(path, OnlyCopies.REASON));
        return new Change(id, root, only, started, ended, before, rest, unrecorded, late, problem);
    }

    List<String> onlyCopies() {
        return leftOut.keySet().stream()
                .filter(path -> OnlyCopies.REASON.equals(leftOut.get(path)))
                .toList();
    }

    Change failed(String why) {
        return new Change(id, root, only, started, Instant.now(), null, List.of(), Map.of(), false, why);
    }

    boolean changedNothing() {
        return before == null && edits.isEmpty() && leftOut.isEmpty() && problem == null;
    }
}
