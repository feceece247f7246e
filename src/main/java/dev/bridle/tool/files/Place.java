package dev.bridle.tool.files;

import dev.bridle.schema.Rejected;
import dev.bridle.tool.Workspace;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * A path that a model gave, placed in its workspace. Nothing needs to exist there.
 *
 * @param root the workspace's real path
 * @param named the path as it was given, normalised
 * @param real where it leads once links are followed
 */
public record Place(Path root, Path named, Path real) {
    private static final int MAX_PATH_CHARS = 4096;

    public static Place of(Workspace workspace, String written) {
        if (written.length() > MAX_PATH_CHARS) {
            throw Rejected.badInput("'path' is longer than " + MAX_PATH_CHARS + " characters.");
        }
        Path given = workspace.root().toAbsolutePath().normalize();
        Path root = RealPaths.of(given);
        try {
            Path named = root.resolve(written).normalize();
            if (!named.startsWith(root) && named.startsWith(given)) {
                named = root.resolve(given.relativize(named));
            }
            return new Place(root, named, RealPaths.of(named));
        } catch (InvalidPathException e) {
            throw Rejected.badInput(
                    written.indexOf('\0') >= 0
                            ? "'path' holds a NUL character."
                            : "'path' cannot be spelled in Bridle's locale. Start Bridle with LANG=C.UTF-8.");
        }
    }

    public boolean isInside() {
        return real.startsWith(root);
    }

    /** The path to show, relative to the workspace. */
    public String name() {
        return relative(named.startsWith(root) ? named : real);
    }

    /** What rules are held against: the path as given and, where a link makes it another, the real one. */
    public List<String> names() {
        return Stream.of(name(), relative(real)).distinct().toList();
    }

    /** A file that a walk from this place found, by its real path. */
    public Place below(Path found) {
        return new Place(root, named.resolve(real.relativize(found)), found);
    }

    private String relative(Path path) {
        return path.equals(root) ? "." : root.relativize(path).toString();
    }
}
