package dev.bridle.session.internal.concurrent;

import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.impl.ContextInternal;
import io.vertx.core.impl.VertxInternal;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** A place on one event loop. A task given from there runs at once, so a provider's bytes reach watchers with no hop. */
public final class EventLoopExecutor implements Executor {
    private final ContextInternal context;

    /**
     * On the caller's event loop, which is usually that of the watcher's socket, or else on the next one in turn. The
     * public API would share the caller's context, with its request's state, and put all recovered sessions on one loop.
     */
    public EventLoopExecutor(Vertx vertx) {
        VertxInternal loops = (VertxInternal) vertx;
        context = Context.isOnEventLoopThread() && Vertx.currentContext() instanceof ContextInternal caller
                ? loops.createEventLoopContext(caller.nettyEventLoop(), null, caller.classLoader())
                : loops.createEventLoopContext();
    }

    @Override
    public void execute(Runnable task) {
        if (context.equals(Vertx.currentContext()) && Context.isOnEventLoopThread()) {
            task.run();
        } else {
            context.runOnContext(ignored -> task.run());
        }
    }

    /** Runs the task when the clock next reaches a multiple of the period, so that all such tasks share one wake-up. */
    @SuppressWarnings("FutureReturnValueIgnored") // The context reports a task's failure.
    public void atNextTick(Duration period, Runnable task) {
        long nanos = period.toNanos() - Math.floorMod(System.nanoTime(), period.toNanos());
        context.nettyEventLoop().schedule(() -> context.dispatch(tick -> task.run()), nanos, TimeUnit.NANOSECONDS);
    }
}
