package dev.bridle.cli.terminal;

import dev.bridle.agent.AgentEvent;
import dev.bridle.agent.Event;
import dev.bridle.agent.Stored;
import dev.bridle.schema.Rejected;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** All that happens to a terminal, in one queue, so that one thread deals with it in order and no state is shared. */
public final class Inbox implements AutoCloseable {
    private static final Duration RECONNECT_PAUSE = Duration.ofMillis(500);
    private static final int RECONNECT_ATTEMPTS = 120;

    sealed interface Item {}

    record Seen(String sessionId, AgentEvent event) implements Item {}

    /** A sub-agent's session has moved on. The event is absent when it is not news. */
    record SubagentEvent(String agent, @Nullable Event event) implements Item {}

    /** Nothing that matters has happened. */
    record Tick() implements Item {}

    record Escape() implements Item {}

    record Typed(String text) implements Item {}

    record EndOfInput() implements Item {}

    /** Ctrl-C; or, with {@code leave}, the terminal has closed or the process is told to end. */
    record Interrupt(boolean leave) implements Item {}

    /** The connection has broken, and is being made again. */
    record Reconnecting() implements Item {}

    /** The session cannot be followed any more. */
    record Lost(String sessionId, Rejected cause) implements Item {}

    private final BlockingQueue<Item> items = new LinkedBlockingQueue<>();
    private final Map<String, Cancellable> watching = new HashMap<>();

    /** Takes over the signals that would end the process, so that a run is cancelled and not left half done. */
    public Inbox withSignals() {
        Signals.on("INT", () -> add(new Interrupt(false)));
        Signals.on("TERM", () -> add(new Interrupt(true)));
        Signals.on("HUP", () -> add(new Interrupt(true)));
        return this;
    }

    /** Follows a session from its start. When the connection breaks, it comes back after the last stored event. */
    void watch(SessionHost host, String sessionId) {
        AtomicLong lastSeq = new AtomicLong();
        AtomicInteger failures = new AtomicInteger();
        Cancellable watch = Multi.createFrom()
                .deferred(() -> host.watch(sessionId, lastSeq.get()))
                .onCompletion()
                .failWith(() -> unavailable("the session has closed"))
                .onFailure()
                .retry()
                .when(errors -> errors.onItem()
                        .transformToUniAndConcatenate(error -> pauseOrGiveUp(error, failures.incrementAndGet())))
                .subscribe()
                .with(
                        event -> {
                            failures.set(0);
                            if (event instanceof Stored stored) {
                                lastSeq.set(stored.seq());
                            }
                            add(new Seen(sessionId, event));
                        },
                        error -> add(new Lost(
                                sessionId,
                                error instanceof Rejected rejected
                                        ? rejected
                                        : unavailable("lost the session: " + error))));
        watching.put(sessionId, watch);
    }

    void forget(String sessionId) {
        Optional.ofNullable(watching.remove(sessionId)).ifPresent(Cancellable::cancel);
    }

    void add(Item item) {
        items.add(item);
    }

    /** Waits for the next item, and gives a {@link Tick} if none comes in time. */
    Item take(long millis) {
        try {
            return Objects.requireNonNullElseGet(items.poll(millis, TimeUnit.MILLISECONDS), Tick::new);
        } catch (InterruptedException e) {
            return new Interrupt(true);
        }
    }

    /** Stops following any session, and drops the events that have not been taken. */
    @Override
    public void close() {
        List.copyOf(watching.keySet()).forEach(this::forget);
        items.removeIf(Seen.class::isInstance);
    }

    static Rejected unavailable(String message) {
        return new Rejected(Rejected.Kind.UNAVAILABLE, "UNAVAILABLE", message);
    }

    private Uni<Integer> pauseOrGiveUp(Throwable error, int attempt) {
        boolean refused = error instanceof Rejected rejected && rejected.kind() == Rejected.Kind.NOT_FOUND;
        if (refused || attempt > RECONNECT_ATTEMPTS) {
            return Uni.createFrom().failure(error);
        }
        if (attempt == 1) {
            add(new Reconnecting());
        }
        return Uni.createFrom().item(attempt).onItem().delayIt().by(RECONNECT_PAUSE);
    }
}
