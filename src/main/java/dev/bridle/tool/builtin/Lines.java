package dev.bridle.tool.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/** Reads UTF-8 text line by line, in bounded memory even where a line is the whole of a huge file. */
final class Lines {
    private static final int MAX_LINE_CHARS = 4 << 20;

    private final Reader text;
    private final char[] buffer = new char[8192];
    private final boolean binary;
    private int at;
    private int filled;
    private long number;

    Lines(InputStream bytes) throws IOException {
        text = new InputStreamReader(bytes, UTF_8);
        fill();
        binary = new String(buffer, 0, filled).indexOf('\0') >= 0;
        at = filled > 0 && buffer[0] == '\uFEFF' ? 1 : 0;
    }

    /** As git judges it: by a NUL near the start. */
    boolean isBinary() {
        return binary;
    }

    /** The number of the line read last, from 1. */
    long number() {
        return number;
    }

    /** The next line with its line end, or null after the last. One that is too long loses its end. */
    @Nullable
    String next() throws IOException {
        StringBuilder line = new StringBuilder();
        boolean ended = false;
        while (!ended && (at < filled || fill())) {
            int start = at;
            while (at < filled && !ended) {
                ended = buffer[at++] == '\n';
            }
            if (line.length() < MAX_LINE_CHARS) {
                line.append(buffer, start, at - start);
            }
        }
        if (line.isEmpty()) {
            return null;
        }
        number++;
        return line.toString();
    }

    private boolean fill() throws IOException {
        at = 0;
        filled = Math.max(0, text.read(buffer));
        return filled > 0;
    }
}
