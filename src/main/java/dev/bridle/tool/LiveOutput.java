package dev.bridle.tool;

import dev.bridle.telemetry.Secrets;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** What the watchers of a call see: its output masked, at most twenty pieces a second, up to a limit. */
final class LiveOutput implements Consumer<String> {
    static final int MAX_CHARS = 256 * 1024;
    private static final long INTERVAL_MILLIS = 50;

    private final Secrets.Stream masking;
    private final Consumer<String> watchers;
    private final Executor later;
    private final StringBuilder unsent = new StringBuilder();
    private int room = MAX_CHARS;
    private boolean sendIsDue;
    private boolean closed;

    LiveOutput(Secrets.Stream masking, Consumer<String> watchers, Executor workers) {
        this.masking = masking;
        this.watchers = watchers;
        this.later = CompletableFuture.delayedExecutor(INTERVAL_MILLIS, TimeUnit.MILLISECONDS, workers);
    }

    @Override
    public synchronized void accept(String piece) {
        if (closed) {
            return;
        }
        unsent.append(masking.push(Excerpt.head(piece, room)));
        room -= piece.length();
        if (room < 0) {
            // What the masking holds back may be the start of a secret, so it is dropped.
            unsent.append("\n[live output stops here]\n");
            closed = true;
        }
        if (!sendIsDue) {
            sendIsDue = true;
            later.execute(this::send);
        }
    }

    /** Sends the rest, so that nothing arrives after the call's result. */
    synchronized void finish() {
        if (!closed) {
            unsent.append(masking.flush());
            closed = true;
        }
        send();
    }

    synchronized void abandon() {
        closed = true;
        unsent.setLength(0);
    }

    private synchronized void send() {
        sendIsDue = false;
        if (!unsent.isEmpty()) {
            String text = unsent.toString();
            unsent.setLength(0);
            watchers.accept(text);
        }
    }
}
