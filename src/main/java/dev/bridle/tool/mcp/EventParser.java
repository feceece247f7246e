package dev.bridle.tool.mcp;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads server-sent events, and keeps the {@code id} and {@code retry} that say where and when to resume. The framer of
 * models' replies drops both, and ends an event with its JSON object and not with a blank line.
 */
final class EventParser {
    private final Consumer<String> onData;
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private final StringBuilder data = new StringBuilder();
    private boolean afterCarriageReturn;
    private @Nullable String lastId;
    private Duration retry = Duration.ofSeconds(1);

    EventParser(Consumer<String> onData) {
        this.onData = onData;
    }

    Consumer<String> onData() {
        return onData;
    }

    void feed(ByteBuffer bytes) {
        while (bytes.hasRemaining()) {
            byte next = bytes.get();
            if (next != '\n' && next != '\r') {
                line.write(next);
            } else if (next == '\r' || !afterCarriageReturn) {
                endLine();
            }
            afterCarriageReturn = next == '\r';
        }
        McpFailure.requireSmall(line.size() + data.length());
    }

    /** Servers leave out the last blank line, so an unfinished event counts. */
    void end() {
        endLine();
        endLine();
    }

    @Nullable
    String lastId() {
        return lastId;
    }

    Duration retry() {
        return retry;
    }

    private void endLine() {
        if (line.size() == 0) {
            String event = data.toString().strip();
            data.setLength(0);
            if (!event.isEmpty()) {
                onData.accept(event);
            }
            return;
        }
        String[] field = line.toString(StandardCharsets.UTF_8).split(": ?", 2);
        line.reset();
        String value = field.length > 1 ? field[1] : "";
        switch (field[0]) {
            case "data" -> data.append(value).append('\n');
            case "id" -> lastId = value;
            case "retry" -> retry = value.matches("[1-9]\\d{0,8}") ? Duration.ofMillis(Long.parseLong(value)) : retry;
            default -> {}
        }
    }
}
