package dev.bridle.tool.internal.snapshot;

import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A workspace at one moment.
 *
 * @param tree git's hash of the files that were recorded
 * @param skipped the others, by path; a folder's ends in a slash
 */
record Snapshot(String tree, Map<String, Skipped> skipped) {
    /** {@code stamp} is its size and time, which are enough to tell that it has changed. */
    record Skipped(String reason, String stamp) {
        static String stampOf(@Nullable BasicFileAttributes file) {
            return file == null ? "" : file.size() + " " + file.lastModifiedTime();
        }

        long size() {
            return stamp.isEmpty() ? 0 : Long.parseLong(stamp.substring(0, stamp.indexOf(' ')));
        }
    }

    /** Why this file, or a folder above it, was not recorded. */
    Optional<String> reasonFor(String path) {
        Skipped found = skipped.get(path);
        for (int slash = path.indexOf('/'); found == null && slash >= 0; slash = path.indexOf('/', slash + 1)) {
            found = skipped.get(path.substring(0, slash + 1));
        }
        return Optional.ofNullable(found).map(Skipped::reason);
    }
}
