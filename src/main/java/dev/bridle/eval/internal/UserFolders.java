package dev.bridle.eval.internal;

import dev.bridle.schema.UserFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Lists the folders that hold users' suites, runbooks and benchmark data. */
public final class UserFolders {
    private UserFolders() {}

    /** The wanted entries directly in the folder, by name. */
    public static List<Path> list(Path folder, Predicate<Path> wanted) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(wanted).sorted().toList();
        } catch (IOException e) {
            throw UserFiles.problem(folder, "is not a folder that can be read");
        }
    }
}
