package dev.bridle.tool;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Whose run it is and where its tools work.
 *
 * @param notes a notes folder in place of the configured one, as an eval's fixture has
 */
public record Workspace(String user, Path root, @Nullable Path notes) {

    /** The one user there is when authentication is off. */
    public static final String LOCAL_USER = "local";
}
