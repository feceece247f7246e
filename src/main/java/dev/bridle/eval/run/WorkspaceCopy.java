package dev.bridle.eval.run;

import dev.bridle.eval.internal.TemporaryFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** The folder that one attempt works in. Its methods block; a delete waits for a copy, and outlasts a later one. */
final class WorkspaceCopy {
    private @Nullable TemporaryFolder folder;
    private boolean deleted;

    /** Makes the folder, and gives its real path. */
    synchronized Path fill(Listing source) {
        if (deleted) {
            throw new CancellationException();
        }
        try {
            folder = TemporaryFolder.create();
            for (Path entry : source.entries()) {
                copy(source.root(), entry, folder.path());
            }
            return folder.path();
        } catch (IOException e) {
            throw new UncheckedIOException("the workspace cannot be copied: " + e, e);
        }
    }

    synchronized void delete() {
        deleted = true;
        if (folder != null) {
            folder.close();
        }
    }

    private static void copy(Path sourceRoot, Path entry, Path root) throws IOException {
        Path copy = root.resolve(sourceRoot.relativize(entry));
        if (Files.isSymbolicLink(entry)) {
            // A link into the original would let a case change it.
            Path target = entry.resolveSibling(Files.readSymbolicLink(entry)).normalize();
            Files.createSymbolicLink(
                    copy, target.startsWith(sourceRoot) ? root.resolve(sourceRoot.relativize(target)) : target);
        } else if (Files.isDirectory(entry)) {
            Files.createDirectory(copy);
        } else if (Files.exists(entry)) {
            Files.copy(entry, copy, StandardCopyOption.COPY_ATTRIBUTES);
            // A suite may be kept read-only, but the copy is there to be changed.
            if (!copy.toFile().setWritable(true)) {
                throw new AccessDeniedException(copy.toString());
            }
        }
    }
}
