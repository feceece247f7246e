package dev.bridle.eval.run;

import dev.bridle.schema.Ids;
import dev.bridle.schema.UserFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The folders, files and links below a folder, parents first. */
record Listing(Path root, List<Path> entries) {
    static final int MAX_ENTRIES = 20_000;

    /** Empty if there is no such folder. It stops at the first entry past a limit. */
    static Listing of(Path folder, int maxMb, Predicate<Path> leftOut) {
        if (!Files.isDirectory(folder)) {
            return new Listing(folder, List.of());
        }
        try {
            Path root = folder.toRealPath();
            Walk walk = new Walk(root, maxMb, leftOut);
            Files.walkFileTree(root, walk);
            return new Listing(root, walk.entries.stream().sorted().toList());
        } catch (IOException e) {
            throw UserFiles.problem(folder, "cannot be read: " + e.getMessage());
        }
    }

    /** Follows from the files' names and bytes alone. */
    String hash() {
        StringBuilder files = new StringBuilder();
        for (Path entry : entries) {
            if (Files.isRegularFile(entry, LinkOption.NOFOLLOW_LINKS)) {
                try {
                    files.append(root.relativize(entry))
                            .append(Ids.hash(Files.readString(entry, StandardCharsets.ISO_8859_1)));
                } catch (IOException e) {
                    throw UserFiles.problem(entry, "cannot be read");
                }
            }
        }
        return Ids.hash(files.toString());
    }

    private static final class Walk extends SimpleFileVisitor<Path> {
        private final List<Path> entries = new ArrayList<>();
        private final Path root;
        private final int maxMb;
        private final Predicate<Path> leftOut;
        private long bytes;

        Walk(Path root, int maxMb, Predicate<Path> leftOut) {
            this.root = root;
            this.maxMb = maxMb;
            this.leftOut = leftOut;
        }

        @Override
        public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            if (folder.equals(root)) {
                return FileVisitResult.CONTINUE;
            }
            return leftOut.test(folder) ? FileVisitResult.SKIP_SUBTREE : add(folder, 0);
        }

        @Override
        public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            return attributes.isOther() || leftOut.test(file) ? FileVisitResult.CONTINUE : add(file, attributes.size());
        }

        private FileVisitResult add(Path entry, long size) {
            entries.add(entry);
            bytes += size;
            if (entries.size() > MAX_ENTRIES || bytes > (long) maxMb << 20) {
                throw UserFiles.problem(
                        root,
                        "is too large to copy for each case: it holds over %d MB (bridle.evals.max-fixture-mb) or %d files"
                                .formatted(maxMb, MAX_ENTRIES));
            }
            return FileVisitResult.CONTINUE;
        }
    }
}
