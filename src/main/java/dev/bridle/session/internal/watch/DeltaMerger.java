package dev.bridle.session.internal.watch;

import dev.bridle.agent.AgentEvent;
import dev.bridle.agent.AgentEvent.Live;
import dev.bridle.session.internal.concurrent.EventLoopExecutor;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Joins neighbouring deltas, since a frame costs far more than its text. A delta after a pause, or the first of its
 * kind, goes out at once; those that follow within the window go out together at its end.
 */
public final class DeltaMerger {
    private static final Duration WINDOW = Duration.ofMillis(50);
    private static final int MAX_CHARS = 32_768;

    private final EventLoopExecutor eventLoop;
    private final Consumer<Live> out;
    private final StringBuilder text = new StringBuilder();
    private @Nullable Live head;
    private boolean windowOpen;

    public DeltaMerger(EventLoopExecutor eventLoop, Consumer<Live> out) {
        this.eventLoop = eventLoop;
        this.out = out;
    }

    public void add(Live event) {
        if (!(event instanceof AgentEvent.Piece piece)) {
            flush();
            out.accept(event);
            return;
        }
        if (!(head instanceof AgentEvent.Piece first && first.isContinuedBy(piece))) {
            flush();
            head = event;
        }
        text.append(piece.piece());
        if (!windowOpen || piece.opensReply() || text.length() >= MAX_CHARS) {
            flush();
        }
        if (!windowOpen) {
            openWindow();
        }
    }

    public void flush() {
        if (head instanceof AgentEvent.Piece first) {
            Live merged = first.moved(0, text.toString());
            head = null;
            text.setLength(0);
            out.accept(merged);
        }
    }

    private void openWindow() {
        windowOpen = true;
        eventLoop.atNextTick(WINDOW, () -> {
            windowOpen = false;
            if (head != null) {
                flush();
                openWindow();
            }
        });
    }
}
