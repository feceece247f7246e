package dev.bridle.eval.run;

import dev.bridle.eval.Folders;
import dev.bridle.schema.Ids;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import org.jboss.logging.Logger;

/** The folder that one attempt works in. Its methods block; a delete waits for a copy, and outlasts a later one. */
final class Scratch {
    private static final Logger LOG = Logger.getLogger(Scratch.class);

    private final Path root = Path.of(System.getProperty("java.io.tmpdir"), Ids.random("bridle-eval"));
    private boolean deleted;

    /** Makes the folder, and gives its real path. */
    synchronized Path fill(Listing source) {
        if (deleted) {
            return root;
        }
        try {
            Files.createDirectory(
                    root, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            for (Path entry : source.entries()) {
                copy(source.root(), entry);
            }
            return root.toRealPath();
        } catch (IOException e) {
            throw new UncheckedIOException("the workspace cannot be copied: " + e, e);
        }
    }

    synchronized void delete() {
        deleted = true;
        try {
            Folders.delete(root);
        } catch (IOException e) {
            LOG.warnf("%s could not be deleted: %s", root, e);
        }
    }

    private void copy(Path sourceRoot, Path entry) throws IOException {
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
        }
    }
}
