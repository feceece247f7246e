package dev.bridle.cli.terminal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Tells a terminal from a pipe or a file for each stream, which {@link System#console} does only for two at once. */
public enum StandardStream {
    IN("/dev/stdin"),
    OUT("/dev/stdout"),
    ERR("/dev/stderr");

    private static final int FILE_TYPE = 0xF000;
    private static final int CHARACTER_DEVICE = 0x2000;

    private final String device;

    StandardStream(String device) {
        this.device = device;
    }

    public boolean isTerminal() {
        try {
            int mode = (int) Files.getAttribute(Path.of(device), "unix:mode");
            return (mode & FILE_TYPE) == CHARACTER_DEVICE && !Files.isSameFile(Path.of(device), Path.of("/dev/null"));
        } catch (IOException | UnsupportedOperationException e) {
            return false;
        }
    }
}
