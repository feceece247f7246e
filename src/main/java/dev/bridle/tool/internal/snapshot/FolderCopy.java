package dev.bridle.tool.internal.snapshot;

import dev.bridle.tool.Workspace;
import dev.bridle.tool.files.Place;
import dev.bridle.tool.files.RealPaths;
import dev.bridle.tool.files.WorkspaceFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;

/** Copies a workspace's files, with their permissions and times. A link is copied as a link, and never followed. */
final class FolderCopy extends SimpleFileVisitor<Path> {
    private final WorkspaceFiles files;
    private final Path source;
    private final Path target;

    private FolderCopy(WorkspaceFiles files, Path source, Path target) {
        this.files = files;
        this.source = source;
        this.target = target;
    }

    static void copy(WorkspaceFiles files, Workspace from, Workspace to) throws IOException {
        Path source = RealPaths.of(from.root());
        Files.walkFileTree(source, new FolderCopy(files, source, to.root()));
    }

    @Override
    public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) throws IOException {
        Files.createDirectories(copyOf(folder));
        return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
        try {
            if (attributes.isSymbolicLink()) {
                Files.createSymbolicLink(copyOf(file), Files.readSymbolicLink(file));
            } else if (attributes.isRegularFile()) {
                try (InputStream bytes = files.open(new Place(source, file, file))) {
                    Files.copy(bytes, copyOf(file));
                }
                Files.setPosixFilePermissions(
                        copyOf(file), Files.getPosixFilePermissions(file, LinkOption.NOFOLLOW_LINKS));
                Files.setLastModifiedTime(copyOf(file), attributes.lastModifiedTime());
            }
        } catch (NoSuchFileException gone) {
            // A running command has deleted it.
        }
        return FileVisitResult.CONTINUE;
    }

    private Path copyOf(Path path) {
        return target.resolve(source.relativize(path));
    }
}
