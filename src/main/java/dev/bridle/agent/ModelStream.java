package dev.bridle.agent;

import dev.bridle.model.ModelEvent;
import dev.bridle.schema.Reply;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.MultiSubscriber;
import io.smallrye.mutiny.subscription.UniEmitter;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/**
 * Reads a model's events one at a time. A delta costs no more than a call, while a retry holds the stream until it is
 * committed, so that no watcher sees the next attempt before it learns that the last is void.
 */
final class ModelStream {
    private final EventLog log;
    private final ReplyRelay relay;

    ModelStream(EventLog log, ReplyRelay relay) {
        this.log = log;
        this.relay = relay;
    }

    Uni<Reply> read(Multi<ModelEvent> events) {
        return Uni.createFrom()
                .emitter(result -> events.emitOn(log.executor()).subscribe().withSubscriber(new Reader(result)));
    }

    private final class Reader implements MultiSubscriber<ModelEvent> {
        private final UniEmitter<? super Reply> result;
        private Flow.@Nullable Subscription subscription;
        private boolean ended;

        Reader(UniEmitter<? super Reply> result) {
            this.result = result;
        }

        @Override
        public void onSubscribe(Flow.Subscription newSubscription) {
            subscription = newSubscription;
            result.onTermination(() -> {
                if (!ended) {
                    ended = true;
                    newSubscription.cancel();
                }
            });
            requestNext();
        }

        @Override
        public void onItem(ModelEvent event) {
            if (ended) {
                return;
            }
            if (event instanceof ModelEvent.Terminal terminal) {
                ended = true;
                result.complete(terminal.reply());
            } else if (event instanceof ModelEvent.Retry retry) {
                log.append(relay.retry(retry)).subscribe().with(committed -> requestNext(), result::fail);
            } else {
                relay.show(event);
                requestNext();
            }
        }

        @Override
        public void onFailure(Throwable failure) {
            result.fail(failure);
        }

        @Override
        public void onCompletion() {
            if (!ended) {
                result.fail(new IllegalStateException("the model's stream ended without 'done' or 'error'"));
            }
        }

        private void requestNext() {
            if (subscription != null) {
                subscription.request(1);
            }
        }
    }
}
