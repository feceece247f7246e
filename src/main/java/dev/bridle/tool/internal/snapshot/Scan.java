package dev.bridle.tool.internal.snapshot;

import dev.bridle.tool.files.ProtectedPaths;
import dev.bridle.tool.files.WorkspaceFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes one snapshot: git says which paths have changed since the last, and this chooses those to store. */
final class Scan {
    static final int MAX_FILE_BYTES = 10 << 20;
    static final int MAX_FILES = 100_000;

    private static final long MAX_BYTES = 2L << 30;
    private static final String EMPTY_BLOB = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391";
    private static final String REMOVAL = "0 " + "0".repeat(40) + "\t";
    private static final Pattern GIT_DATA = Pattern.compile("(?i)(^|/)\\.git(/|$)");

    private final Repository repository;
    private final Path root;
    private final List<String> excluded;
    private final Map<String, Snapshot.Skipped> skipped = new HashMap<>();
    private final List<String> stored = new ArrayList<>();
    private final List<String> removed = new ArrayList<>();
    private boolean headIsBehind;
    private long bytes;

    Scan(Repository repository, ProtectedPaths protectedPaths) {
        this.repository = repository;
        this.root = repository.git.workspace();
        this.excluded = protectedPaths.within(root).stream()
                .map(entry -> ":(exclude,literal)" + root.relativize(entry.real()))
                .toList();
    }

    /** With {@code only}, other files are not looked at, and that one is stored even if it is ignored. */
    Snapshot take(@Nullable String only) throws IOException {
        if (only == null) {
            status().forEach(this::classify);
        } else {
            consider(only, true);
        }
        if (stored.size() > MAX_FILES || bytes > MAX_BYTES) {
            throw new IOException("the workspace has more than " + MAX_FILES + " new files, or " + (MAX_BYTES >> 30)
                    + " GB of them. List what need not be recorded in a .gitignore");
        }
        if (!removed.isEmpty()) {
            repository.git.feed(lines(REMOVAL, removed), "update-index", "-z", "--index-info");
        }
        if (!stored.isEmpty()) {
            repository.git.feedConfined(
                    lines("", stored), "update-index", "--add", "--remove", "--replace", "-z", "--stdin");
        }
        boolean same = removed.isEmpty() && stored.isEmpty() && !headIsBehind;
        return new Snapshot(same ? repository.head() : repository.writeTree(), skipped);
    }

    /**
     * Git does not look into another repository, such as a clone in the workspace, unless the index has a file there. So
     * each gets a made-up one, which the next status reports as deleted.
     */
    private List<String> status() throws IOException {
        List<String> command = new ArrayList<>(List.of(
                "status",
                "--porcelain",
                "-z",
                "-uall",
                "--ignored=matching",
                "--no-renames",
                "--ignore-submodules=all",
                "--"));
        command.addAll(excluded);
        Set<String> entered = new HashSet<>();
        while (true) {
            List<String> lines = Stream.of(
                            repository.git.run(command.toArray(String[]::new)).split("\0"))
                    .filter(line -> !line.isEmpty())
                    .toList();
            List<String> seeds = lines.stream()
                    .filter(line -> line.startsWith("??") && line.endsWith("/"))
                    .map(line -> line.substring(3) + WorkspaceFiles.DRAFT + "_seed")
                    .filter(seed -> !entered.contains(seed))
                    .toList();
            if (seeds.isEmpty()) {
                return lines;
            }
            entered.addAll(seeds);
            repository.git.feed(
                    lines(Version.FILE + " " + EMPTY_BLOB + "\t", seeds), "update-index", "-z", "--index-info");
        }
    }

    /** A line has one letter for the index against HEAD, one for the file against the index, and the path. */
    private void classify(String line) {
        String path = line.substring(3);
        if (line.startsWith("!!")) {
            skip(path, "ignored");
        } else if (line.charAt(1) == 'D') {
            removed.add(path);
        } else if (line.charAt(1) == ' ') {
            headIsBehind = true;
        } else if (!path.contains(WorkspaceFiles.DRAFT + "_")) {
            consider(path, !line.startsWith("??"));
        }
    }

    private void consider(String path, boolean mayBeIndexed) {
        BasicFileAttributes file = attributesOf(root, path);
        if (file == null || !(file.isRegularFile() || file.isSymbolicLink())) {
            if (path.indexOf('\uFFFD') >= 0) {
                skip(path, "its name is not UTF-8");
            }
        } else if (GIT_DATA.matcher(path).find()) {
            skip(path, "git's own data");
        } else if (file.size() > MAX_FILE_BYTES) {
            skip(path, "larger than " + (MAX_FILE_BYTES >> 20) + " MB");
        } else if (file.isRegularFile() && !Files.isReadable(root.resolve(path))) {
            skip(path, "unreadable");
        } else {
            stored.add(path);
            bytes += file.size();
            return;
        }
        if (mayBeIndexed) {
            removed.add(path);
        }
    }

    private void skip(String path, String reason) {
        skipped.put(path, new Snapshot.Skipped(reason, Snapshot.Skipped.stampOf(attributesOf(root, path))));
    }

    static @Nullable BasicFileAttributes attributesOf(Path root, String path) {
        try {
            return Files.readAttributes(root.resolve(path), BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        } catch (IOException | InvalidPathException gone) {
            return null;
        }
    }

    private static String lines(String prefix, List<String> paths) {
        return paths.stream().map(path -> prefix + path + "\0").collect(Collectors.joining());
    }
}
