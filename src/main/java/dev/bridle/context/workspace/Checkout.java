package dev.bridle.context.workspace;

import dev.bridle.schema.Rejected;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;

/**
 * The git checkout that holds a workspace, by real paths.
 *
 * @param top the root of its files
 * @param own the folder of its HEAD and index
 * @param shared the folder of its objects and references, which differs from {@code own} in a linked worktree
 */
record Checkout(Path top, Path own, Path shared) {
    private static final String POINTER = "gitdir: ";

    /** The nearest one at or above the workspace. One above it must have the workspace's owner. */
    static Optional<Checkout> holding(Path workspace) throws IOException {
        for (Path top = workspace; top != null; top = top.getParent()) {
            Path marker = top.resolve(".git");
            if (Files.exists(marker, LinkOption.NOFOLLOW_LINKS)) {
                boolean trusted =
                        top.equals(workspace) || Files.getOwner(marker).equals(Files.getOwner(workspace));
                return trusted ? at(top, marker) : Optional.empty();
            }
        }
        return Optional.empty();
    }

    /** Reads inside the repository's folder, and follows no link out of the checkout. */
    PromptFiles files() {
        return new PromptFiles(own.equals(shared) ? top : shared);
    }

    private static Optional<Checkout> at(Path top, Path marker) throws IOException {
        if (Files.isDirectory(marker)) {
            return Optional.of(new Checkout(top, marker, marker));
        }
        try {
            return linkedWorktree(top, marker);
        } catch (Rejected | InvalidPathException notAWorktree) {
            return Optional.empty();
        }
    }

    /** The agent can point a {@code .git} file anywhere, so the repository must name this worktree in return. */
    private static Optional<Checkout> linkedWorktree(Path top, Path marker) throws IOException {
        String pointer = new PromptFiles(top).text(marker).strip();
        if (!pointer.startsWith(POINTER)) {
            return Optional.empty();
        }
        Path own = top.resolve(pointer.substring(POINTER.length())).toRealPath();
        Path worktrees = own.getParent();
        if (own.startsWith(top) || worktrees == null || !worktrees.endsWith("worktrees")) {
            return Optional.empty();
        }
        String back = new PromptFiles(own).text(own.resolve("gitdir")).strip();
        // A reftable keeps a worktree's HEAD apart from the shared references, which one git folder cannot show.
        return own.resolve(back).toRealPath().equals(marker) && !Files.exists(own.resolve("reftable"))
                ? Optional.of(new Checkout(top, own, Objects.requireNonNull(worktrees.getParent())))
                : Optional.empty();
    }
}
