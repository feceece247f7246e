package dev.bridle.session.internal.concurrent;

import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;

/** Timers as streams. The first tick comes after one period, and a tick that finds the subscriber busy is dropped. */
public final class Ticks {
    private Ticks() {}

    public static Multi<Long> every(Duration period) {
        return every(period, Infrastructure.getDefaultWorkerPool());
    }

    public static Multi<Long> every(Duration period, ScheduledExecutorService timer) {
        return Multi.createFrom()
                .ticks()
                .onExecutor(timer)
                .startingAfter(period)
                .every(period)
                .onOverflow()
                .drop();
    }
}
