package dev.bridle.tool.sandbox;

import dev.bridle.tool.files.RealPaths;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the programs that Bridle itself runs, in no folder that an agent can write to. */
final class Programs {
    private final List<Path> folders;
    private final List<Path> writable;

    Programs(String searchPath, List<Path> writable) {
        this.folders = Stream.of(searchPath.split(File.pathSeparator))
                .map(Path::of)
                .filter(Path::isAbsolute)
                .toList();
        this.writable = writable;
    }

    Optional<String> onPath(String name) {
        return folders.stream()
                .map(folder -> folder.resolve(name))
                .filter(program -> Files.isRegularFile(program) && Files.isExecutable(program))
                .filter(program -> !isWritable(RealPaths.of(program.resolveSibling("."))))
                .map(RealPaths::of)
                .filter(program -> !isWritable(program))
                .map(Path::toString)
                .findFirst();
    }

    /** Prefers the system's own, which is also there inside the sandbox. */
    Optional<String> system(String name) {
        return Stream.of("/usr/bin/" + name, "/bin/" + name)
                .filter(path -> Files.isExecutable(Path.of(path)))
                .findFirst()
                .or(() -> onPath(name));
    }

    private boolean isWritable(Path path) {
        return writable.stream().anyMatch(path::startsWith);
    }
}
