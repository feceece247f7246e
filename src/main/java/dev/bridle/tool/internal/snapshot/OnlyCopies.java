package dev.bridle.tool.internal.snapshot;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the files that an undo must leave, since they may be all that is left of something that no snapshot holds. */
final class OnlyCopies {
    static final String REASON = "it may be the only copy of something that was not recorded";

    /** How far the times of files may lag behind the clock. */
    private static final Duration FILE_CLOCK_TICK = Duration.ofMillis(10);

    private OnlyCopies() {}

    /**
     * Files that are older than the call, although no snapshot had their bytes, as after {@code mv .git old}. Moving a
     * file itself, or packing it with gzip, renews its ctime, but so does unpacking an archive. So the time of its content
     * counts only if something unrecorded has changed or gone.
     */
    static Set<String> moved(Snapshot before, Change done) {
        boolean lost = before.skipped().keySet().stream().anyMatch(done.leftOut()::containsKey);
        String attribute = lost ? "lastModifiedTime" : "unix:ctime";
        Instant start = done.started().minus(FILE_CLOCK_TICK);
        Set<String> moved = new HashSet<>();
        for (String path : withNewBytes(done.edits())) {
            try {
                FileTime time =
                        (FileTime) Files.getAttribute(Path.of(done.root(), path), attribute, LinkOption.NOFOLLOW_LINKS);
                if (time.toInstant().isBefore(start)) {
                    moved.add(path);
                }
            } catch (IOException goneSince) {
                // Then an undo has nothing to destroy.
            }
        }
        return moved;
    }

    /**
     * Files that the run has written, and that have the size of an unrecorded file which this call deleted or changed, as
     * after {@code cp .env old} and {@code rm .env}. The size is all that is known of that file.
     */
    static Set<String> copied(Snapshot before, Change done, Journal journal, String run) throws IOException {
        Path root = Path.of(done.root());
        Set<Long> lostSizes = new HashSet<>();
        before.skipped().forEach((path, skipped) -> {
            if (done.leftOut().containsKey(path)
                    && !path.endsWith("/")
                    && skipped.size() > 0
                    && !skipped.stamp().equals(Snapshot.Skipped.stampOf(Scan.attributesOf(root, path)))) {
                lostSizes.add(skipped.size());
            }
        });
        // A file that was moved is not lost.
        done.onlyCopies().forEach(path -> lostSizes.remove(sizeOf(root, path)));
        if (lostSizes.isEmpty()) {
            return Set.of();
        }
        List<Edit> edits = new ArrayList<>(done.edits());
        journal.read(run).forEach(earlier -> edits.addAll(earlier.edits()));
        return withNewBytes(edits).stream()
                .filter(path -> lostSizes.contains(sizeOf(root, path)))
                .collect(Collectors.toSet());
    }

    /** The files that were given bytes which none of the edited files had before. */
    private static List<String> withNewBytes(List<Edit> edits) {
        Set<String> recorded = edits.stream()
                .map(Edit::before)
                .filter(Objects::nonNull)
                .map(Version::hash)
                .collect(Collectors.toSet());
        return edits.stream()
                .filter(edit ->
                        edit.after() != null && !recorded.contains(edit.after().hash()))
                .map(Edit::path)
                .toList();
    }

    private static long sizeOf(Path root, String path) {
        BasicFileAttributes file = Scan.attributesOf(root, path);
        return file == null ? 0 : file.size();
    }
}
