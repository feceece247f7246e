package dev.bridle.config;

import java.nio.file.Path;

/** Paths as people write them in settings. */
public final class UserPaths {

    private UserPaths() {}

    /** An absolute path. A leading {@code ~} is the home folder: {@code HOME}, as in a shell, where that is set. */
    public static Path resolve(String written) {
        boolean fromHome = written.equals("~") || written.startsWith("~/");
        String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
        return Path.of(fromHome ? home + written.substring(1) : written)
                .toAbsolutePath()
                .normalize();
    }
}
