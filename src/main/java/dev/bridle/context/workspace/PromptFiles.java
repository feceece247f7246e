package dev.bridle.context.workspace;

import dev.bridle.schema.Rejected;
import dev.bridle.schema.UserFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads inside one workspace. A refusal gives the cause and no path, since it goes into a prompt. */
record PromptFiles(Path root) {
    private static final long MAX_BYTES = 1 << 20;

    /** The entry of this name, in any letter case, as a file system that ignores case would find it. */
    Optional<Path> find(Path folder, String name) {
        Path exact = folder.resolve(name);
        if (Files.exists(exact, LinkOption.NOFOLLOW_LINKS)) {
            return Optional.of(exact);
        }
        return children(folder).stream()
                .filter(child -> child.getFileName().toString().equalsIgnoreCase(name))
                .findFirst();
    }

    /** Sorted; none if it is not a folder. */
    List<Path> children(Path folder) {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> children = Files.list(inside(folder))) {
            return children.map(child -> folder.resolve(child.getFileName()))
                    .sorted()
                    .toList();
        } catch (IOException | UncheckedIOException e) {
            throw Rejected.badInput("cannot be listed");
        }
    }

    /** A link must lead to Markdown too, or it could put a file such as {@code .env} into the prompt. */
    String markdown(Path file) {
        if (!inside(file).toString().toLowerCase(Locale.ROOT).endsWith(".md")) {
            throw Rejected.badInput("is a link to a file that is not Markdown");
        }
        return text(file);
    }

    String text(Path file) {
        Path real = inside(file);
        if (!Files.isRegularFile(real)) {
            throw Rejected.badInput("is not a regular file");
        }
        if (real.toFile().length() > MAX_BYTES) {
            throw Rejected.badInput("is larger than 1 MB");
        }
        try {
            return UserFiles.text(real);
        } catch (Rejected e) {
            throw Rejected.badInput(
                    e.failure().message().replace(real + ": ", "").replace(real.toString(), "the file"));
        }
    }

    /** The real path, which must be in the workspace. */
    Path inside(Path path) {
        try {
            Path real = path.toRealPath();
            if (real.startsWith(root.toRealPath())) {
                return real;
            }
        } catch (IOException e) {
            // A broken link gets the same answer, which then says nothing about what exists outside.
        }
        throw Rejected.badInput("does not lead to a file inside the workspace");
    }
}
