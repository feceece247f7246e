package dev.bridle.tool.internal.snapshot;

import dev.bridle.tool.internal.FileStore;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The git repository that holds one workspace's snapshots, open to one thread of one process at a time. It has no commits:
 * HEAD is the tree of the last snapshot, so that {@code git status} lists just what has changed since.
 */
final class Repository implements AutoCloseable {
    private static final String EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

    /** A split index makes a small change a small write. To protect NTFS, git would pass over names such as git~1. */
    private static final String CONFIG = """
            [core]
            splitIndex = true
            compression = 1
            protectNTFS = false
            [splitIndex]
            sharedIndexExpire = now
            """;

    /** These outrank the workspace's .gitattributes, so bytes are stored as they are. */
    private static final String ATTRIBUTES = "* -text -eol -ident -filter -working-tree-encoding\n";

    private static final String IGNORED = "node_modules/\n.venv/\n__pycache__/\n";

    /** Has an empty file for each journal that names something here. */
    private static final String JOURNALS = "journals";

    /** A file lock keeps other processes out, but not this one's other threads. */
    private static final Set<Path> OPEN = new HashSet<>();

    final Git git;
    private final FileStore store;
    private final Path folder;
    private @Nullable FileChannel lock;

    private Repository(Git git, FileStore store) {
        this.store = store;
        this.git = git;
        this.folder = git.folder();
    }

    static Repository open(Git git, FileStore store) throws IOException {
        synchronized (OPEN) {
            try {
                while (!OPEN.add(git.folder())) {
                    OPEN.wait();
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException();
            }
        }
        Repository repository = new Repository(git, store);
        try {
            store.make(git.folder());
            repository.prepare();
            return repository;
        } catch (IOException | RuntimeException e) {
            repository.close();
            throw e;
        }
    }

    String head() throws IOException {
        return Files.readString(folder.resolve("HEAD")).strip();
    }

    /** Makes a tree of the index, which is then HEAD. */
    String writeTree() throws IOException {
        String tree = git.run("write-tree").strip();
        Journal.writeAtomically(folder.resolve("HEAD"), tree + "\n");
        return tree;
    }

    List<Edit> between(String from, String to) throws IOException {
        List<Edit> edits = new ArrayList<>();
        if (!from.equals(to)) {
            String[] fields =
                    git.run("diff-tree", "-r", "-z", "--no-renames", from, to).split("\0", -1);
            for (int i = 0; i + 1 < fields.length; i += 2) {
                String[] line = fields[i].substring(1).split(" ", -1);
                edits.add(new Edit(fields[i + 1], versionOf(line[0], line[2]), versionOf(line[1], line[3])));
            }
        }
        return edits;
    }

    /** From now on, what the journal names is not pruned. */
    void keepFor(Journal journal) throws IOException {
        Path note = folder.resolve(JOURNALS).resolve(journal.name());
        if (!Files.exists(note)) {
            journal.noteRoot(git.workspace().toString());
            Files.createFile(note);
        }
    }

    /** Drops what only this journal needed, and the whole repository with its last journal. */
    void forget(Journal journal) throws IOException {
        Files.deleteIfExists(folder.resolve(JOURNALS).resolve(journal.name()));
        if (FileStore.children(folder.resolve(JOURNALS)).isEmpty()) {
            // HEAD goes first, so what a crash leaves is made anew.
            Files.delete(folder.resolve("HEAD"));
            FileStore.deleteTree(folder);
        } else {
            prune();
        }
    }

    /** Keeps the files of recorded changes, the snapshots of open ones and, while the workspace exists, its last snapshot. */
    void prune() throws IOException {
        if (!Files.isDirectory(git.workspace())) {
            reset();
        }
        Set<String> needed = new HashSet<>();
        for (Path note : FileStore.children(folder.resolve(JOURNALS))) {
            for (Change change : new Journal(store, note.getFileName().toString()).readAll()) {
                if (change.root().equals(git.workspace().toString())) {
                    entriesOf(change).forEach(needed::add);
                }
            }
        }
        git.run(
                "prune",
                "--expire=now",
                git.feed(String.join("", needed), "mktree").strip());
    }

    @Override
    public void close() throws IOException {
        try {
            if (lock != null) {
                lock.close();
            }
        } finally {
            synchronized (OPEN) {
                OPEN.remove(folder);
                OPEN.notifyAll();
            }
        }
    }

    private void prepare() throws IOException {
        lock = FileChannel.open(folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        lock.lock();
        // Only a git that was killed can have left it.
        Files.deleteIfExists(folder.resolve("index.lock"));
        if (!Files.exists(folder.resolve("HEAD"))) {
            for (String name : List.of("objects", "refs", "info", JOURNALS)) {
                Files.createDirectories(folder.resolve(name));
            }
            Files.writeString(folder.resolve("config"), CONFIG);
            Files.writeString(folder.resolve("info/attributes"), ATTRIBUTES);
            Files.writeString(folder.resolve("info/exclude"), IGNORED);
            reset();
        }
    }

    private void reset() throws IOException {
        Files.deleteIfExists(folder.resolve("index"));
        Journal.writeAtomically(folder.resolve("HEAD"), EMPTY_TREE + "\n");
    }

    /** What the change names, as lines for {@code git mktree}. */
    private static Stream<String> entriesOf(Change change) {
        if (change.before() != null) {
            return Stream.of(
                    "040000 tree %1$s\t%1$s\n".formatted(change.before().tree()));
        }
        return change.edits().stream()
                .flatMap(edit -> Stream.of(edit.before(), edit.after()))
                .filter(Objects::nonNull)
                .map(version -> Version.FILE + " blob " + version.hash() + "\t" + version.hash() + "\n");
    }

    private static @Nullable Version versionOf(String mode, String hash) {
        return mode.equals("000000") ? null : new Version(mode, hash);
    }
}
