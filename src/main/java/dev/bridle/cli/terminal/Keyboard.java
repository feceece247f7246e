package dev.bridle.cli.terminal;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;

/** Turns standard input into messages: a line, lines joined by a final backslash, or lines that were pasted together. */
public final class Keyboard {
    /** Nobody types a second line this soon after the first. */
    private static final int PASTE_GAP_MILLIS = 20;

    private final BufferedReader in;
    private final boolean isTerminal;

    public Keyboard(InputStream in, boolean isTerminal) {
        this.in = new BufferedReader(new InputStreamReader(in, StandardCharsets.UTF_8));
        this.isTerminal = isTerminal;
    }

    boolean isTerminal() {
        return isTerminal;
    }

    void feed(Inbox inbox) {
        Thread reader = new Thread(() -> readAll(inbox), "keyboard");
        reader.setDaemon(true);
        reader.start();
    }

    private void readAll(Inbox inbox) {
        StringBuilder message = new StringBuilder();
        try {
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                if (isPasting()) {
                    message.append(line).append('\n');
                } else if (line.endsWith("\\")) {
                    message.append(line, 0, line.length() - 1).append('\n');
                } else {
                    inbox.add(typed(message.append(line)));
                    message.setLength(0);
                }
            }
            if (!message.isEmpty()) {
                inbox.add(typed(message));
            }
            inbox.add(new Inbox.EndOfInput());
        } catch (IOException | InterruptedException e) {
            inbox.add(new Inbox.Interrupt(true));
        }
    }

    private boolean isPasting() throws IOException, InterruptedException {
        if (isTerminal && !in.ready()) {
            Thread.sleep(PASTE_GAP_MILLIS);
        }
        return isTerminal && in.ready();
    }

    private static Inbox.Typed typed(StringBuilder message) {
        return new Inbox.Typed(message.toString().replaceFirst("^\uFEFF", "").strip());
    }
}
