package dev.bridle.tool.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/** Follows symbolic links in a path whose end need not exist. */
public final class RealPaths {
    private static final int MAX_LINKS = 40;

    private RealPaths() {}

    /** Where an absolute path leads, through dangling links too. A loop of links is left as it is: nothing opens it. */
    public static Path of(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException missing) {
            return follow(path, new int[] {MAX_LINKS});
        }
    }

    private static Path follow(Path path, int[] linksLeft) {
        Path reached = path.getRoot();
        for (Path name : path) {
            Path next = reached.resolve(name).normalize();
            try {
                reached = Files.isSymbolicLink(next) && linksLeft[0]-- > 0
                        ? follow(reached.resolve(Files.readSymbolicLink(next)), linksLeft)
                        : next.toRealPath(LinkOption.NOFOLLOW_LINKS);
            } catch (IOException missing) {
                reached = next;
            }
        }
        return reached;
    }
}
