package dev.bridle.session;

import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.impl.VertxInternal;
import java.time.Duration;
import java.util.concurrent.Executor;

/** A place on one event loop. A task given from there runs at once, so a provider's bytes reach watchers with no hop. */
final class Lane implements Executor {
    private final Context context;

    /** The public API gives the caller's own event loop, which would put all recovered sessions on one. */
    Lane(Vertx vertx) {
        context = ((VertxInternal) vertx).createEventLoopContext();
    }

    @Override
    public void execute(Runnable task) {
        if (context.equals(Vertx.currentContext()) && Context.isOnEventLoopThread()) {
            task.run();
        } else {
            context.runOnContext(ignored -> task.run());
        }
    }

    /** To be called from the lane. */
    void after(Duration delay, Runnable task) {
        context.owner().setTimer(delay.toMillis(), timer -> task.run());
    }
}
