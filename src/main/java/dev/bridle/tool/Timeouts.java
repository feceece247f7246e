package dev.bridle.tool;

import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.function.Supplier;

/** Long timeouts. The server's own scheduler would hold each, and all that it refers to, until it was due. */
@Singleton
public final class Timeouts {
    private final ScheduledThreadPoolExecutor timer =
            new ScheduledThreadPoolExecutor(1, Workers.daemons("bridle-timeouts"));

    public Timeouts() {
        timer.setRemoveOnCancelPolicy(true);
    }

    /** Cancels work that is late and gives {@code instead}, on the one thread of all timeouts: neither may block. */
    public <T> Uni<T> within(Duration limit, Uni<T> work, Supplier<T> instead) {
        return work.ifNoItem().after(limit).on(timer).recoverWithItem(instead);
    }
}
