package dev.bridle.context.workspace;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A temporary git folder with a repository's data and without its configuration or hooks. Those can name programs
 * that even {@code git status} runs (a file system monitor, filters), and the agent may have written them.
 */
record ShadowRepository(Path folder) implements AutoCloseable {
    private static final Pattern SHARED_DATA = Pattern.compile("objects|refs|packed-refs|reftable|info|shallow");
    private static final Pattern OWN_DATA = Pattern.compile("index|sharedindex\\.\\w+");

    /** The settings that say how the data is laid out. Each is one word, and none names a program. */
    private static final Pattern CORE = settings("repositoryformatversion|filemode|autocrlf|ignorecase|symlinks");

    private static final Pattern EXTENSIONS = settings("objectformat|refstorage");

    static ShadowRepository of(Checkout checkout, String head) throws IOException {
        PromptFiles files = checkout.files();
        Path repository = checkout.shared();
        refuseBorrowedObjects(files.inside(repository.resolve("objects")));
        String config = files.text(repository.resolve("config"));
        ShadowRepository shadow = new ShadowRepository(Files.createTempDirectory("bridle-git"));
        try {
            shadow.link(files, repository, SHARED_DATA);
            shadow.link(files, checkout.own(), OWN_DATA);
            Files.writeString(shadow.folder.resolve("HEAD"), head + "\n");
            Files.writeString(
                    shadow.folder.resolve("config"),
                    "[core]\nquotepath = false\n" + lines(CORE, config) + "[extensions]\n" + lines(EXTENSIONS, config));
            return shadow;
        } catch (IOException | RuntimeException e) {
            shadow.close();
            throw e;
        }
    }

    @Override
    public void close() throws IOException {
        List<Path> entries;
        try (Stream<Path> listing = Files.list(folder)) {
            entries = listing.toList();
        }
        for (Path entry : entries) {
            Files.delete(entry);
        }
        Files.delete(folder);
    }

    private void link(PromptFiles files, Path source, Pattern names) throws IOException {
        for (Path entry : files.children(source)) {
            if (names.matcher(entry.getFileName().toString()).matches()) {
                Files.createSymbolicLink(folder.resolve(entry.getFileName()), files.inside(entry));
            }
        }
    }

    /** Objects taken from elsewhere would show the file names of a repository outside the workspace. */
    private static void refuseBorrowedObjects(Path objects) throws IOException {
        try (Stream<Path> borrowed = Files.find(
                objects, 2, (path, attributes) -> attributes.isSymbolicLink() || path.endsWith("alternates"))) {
            if (borrowed.findAny().isPresent()) {
                throw new IOException("the repository borrows objects");
            }
        }
    }

    private static Pattern settings(String names) {
        return Pattern.compile("(?im)^[ \\t]*+(" + names + ") *= *\\w+$");
    }

    private static String lines(Pattern settings, String config) {
        return settings.matcher(config)
                .results()
                .map(line -> line.group() + "\n")
                .collect(Collectors.joining());
    }
}
