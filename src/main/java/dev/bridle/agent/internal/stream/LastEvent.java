package dev.bridle.agent.internal.stream;

import dev.bridle.model.ModelEvent;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.MultiSubscriber;
import io.smallrye.mutiny.subscription.UniEmitter;
import java.util.Objects;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** Reads a stream to its end, one event at a time. Mutiny's {@code call} would subscribe to a {@code Uni} for each. */
final class LastEvent implements MultiSubscriber<ModelEvent> {
    interface Handler {
        /** Gives what the next event must wait for, if anything. */
        @Nullable
        Uni<Void> handle(ModelEvent event);
    }

    private final Handler handler;
    private final UniEmitter<? super ModelEvent> result;
    private Flow.@Nullable Subscription events;
    private @Nullable ModelEvent last;

    private LastEvent(Handler handler, UniEmitter<? super ModelEvent> result) {
        this.handler = handler;
        this.result = result;
    }

    static Uni<ModelEvent> of(Multi<ModelEvent> events, Handler handler) {
        return Uni.createFrom().emitter(result -> events.subscribe().withSubscriber(new LastEvent(handler, result)));
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
        events = subscription;
        result.onTermination(subscription::cancel);
        requestNext();
    }

    @Override
    public void onItem(ModelEvent event) {
        last = event;
        Uni<Void> pending;
        try {
            pending = handler.handle(event);
        } catch (RuntimeException e) {
            result.fail(e);
            return;
        }
        if (pending == null) {
            requestNext();
        } else {
            pending.subscribe().with(done -> requestNext(), result::fail);
        }
    }

    @Override
    public void onFailure(Throwable failure) {
        result.fail(failure);
    }

    @Override
    public void onCompletion() {
        result.complete(last);
    }

    private void requestNext() {
        Objects.requireNonNull(events).request(1);
    }
}
