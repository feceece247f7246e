package dev.bridle.tool.builtin;

import dev.bridle.telemetry.Secrets;
import dev.bridle.tool.Excerpt;
import dev.bridle.tool.ToolResult;
import java.nio.CharBuffer;
import java.util.List;
import java.util.function.Consumer;

/** Keeps the head and the tail of a command's output, in bounded memory however much there is. */
final class CommandOutput implements Consumer<CharBuffer> {
    /** Of each end. It is more than watchers are shown, and far more than the model is. */
    private static final int KEPT_CHARS = 300_000;

    /** A secret that the gap has cut in two is no longer recognised, so this much goes on each side after masking. */
    private static final int MARGIN_CHARS = 16_000;

    private final Consumer<String> live;
    private final Secrets secrets;
    private final StringBuilder head = new StringBuilder();
    private char[] ring = new char[0];
    private long pastHead;

    CommandOutput(Consumer<String> live, Secrets secrets) {
        this.live = live;
        this.secrets = secrets;
    }

    @Override
    public synchronized void accept(CharBuffer piece) {
        if (head.length() < KEPT_CHARS) {
            String text = piece.toString();
            head.append(text);
            live.accept(text);
            return;
        }
        if (ring.length == 0) {
            ring = new char[KEPT_CHARS];
        }
        while (piece.hasRemaining()) {
            int at = (int) (pastHead % KEPT_CHARS);
            int count = Math.min(piece.remaining(), KEPT_CHARS - at);
            piece.get(ring, at, count);
            pastHead += count;
        }
    }

    synchronized ToolResult result(String ending, boolean isError) {
        boolean whole = pastHead <= KEPT_CHARS;
        long fullChars = head.length() + pastHead;
        String text = whole ? head + new String(ring, 0, (int) pastHead) : aroundTheGap(fullChars);
        if (text.isEmpty()) {
            text = "(no output)";
        }
        String content = text + (ending.isEmpty() || text.endsWith("\n") ? "" : "\n") + ending;
        return new ToolResult(content, List.of(), isError, whole ? null : fullChars, null);
    }

    private String aroundTheGap(long fullChars) {
        int oldest = (int) (pastHead % KEPT_CHARS);
        String start = secrets.mask(head.toString());
        String end = secrets.mask(new String(ring, oldest, KEPT_CHARS - oldest) + new String(ring, 0, oldest));
        return Excerpt.joined(
                Excerpt.head(start, start.length() - MARGIN_CHARS),
                Excerpt.tail(end, end.length() - MARGIN_CHARS),
                fullChars);
    }
}
