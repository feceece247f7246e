package dev.bridle.model.chain;

import dev.bridle.model.ModelErrorCode;
import dev.bridle.model.ModelEvent;
import dev.bridle.model.ModelRequest;
import dev.bridle.schema.Reply;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import io.smallrye.mutiny.subscription.MultiEmitter;
import java.time.Duration;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * One request's way down a chain. Each attempt starts when the one before it has ended, so only cancellation comes from
 * another thread: it stops everything that was started, and whatever starts later stops itself.
 */
final class ChainCall {
    private final Chain chain;
    private final Chains shared;
    private final ModelRequest request;
    private final MultiEmitter<? super ModelEvent> out;
    private final Queue<Cancellable> started = new ConcurrentLinkedQueue<>();
    private volatile boolean over;
    private int attempts;

    ChainCall(Chain chain, ModelRequest request, MultiEmitter<? super ModelEvent> out) {
        this.chain = chain;
        this.shared = chain.shared();
        this.request = request;
        this.out = out;
    }

    void start() {
        out.onTermination(() -> {
            over = true;
            started.forEach(Cancellable::cancel);
        });
        attempt(0, 0);
    }

    private void attempt(int position, int retriesMade) {
        if (over || out.isCancelled()) {
            return;
        }
        CompletableFuture<Void> outcome = new CompletableFuture<>();
        chain.members()
                .get(position)
                .breaker()
                .admits(outcome)
                .invoke(admitted -> call(position, retriesMade, admitted, outcome))
                .subscribe()
                .with(admitted -> {}, out::fail);
    }

    private void call(int position, int retriesMade, boolean admitted, CompletableFuture<Void> outcome) {
        if (over) {
            outcome.complete(null);
            return;
        }
        Chain.Member member = chain.members().get(position);
        String model = member.model().name();
        // The last model is tried even while its circuit is open: skipping it could only fail.
        if (!admitted && hasAfter(position)) {
            out.emit(new ModelEvent.Retry(
                    model, ModelErrorCode.MODEL_OVERLOADED.failure("Skipped, since its latest calls all failed.")));
            fallBack(position);
            return;
        }
        ChatSpan span = new ChatSpan(model, request, ++attempts, shared.secrets);
        Attempt attempt = new Attempt(shared, member, span, outcome);
        stopWithCall(member.model().stream(span.request())
                .onTermination()
                .invoke(attempt::cancelled)
                .subscribe()
                .with(
                        event -> {
                            if (event instanceof ModelEvent.Terminal last) {
                                ended(last, attempt.close(last), position, retriesMade);
                                return;
                            }
                            if (!(event instanceof ModelEvent.Start)) {
                                span.chunkArrived();
                            }
                            out.emit(event);
                        },
                        out::fail));
    }

    private void ended(ModelEvent.Terminal last, Reply reply, int position, int retriesMade) {
        if (!(last instanceof ModelEvent.Failed failed)) {
            finish(new ModelEvent.Done(reply));
            return;
        }
        Remedy remedy = Remedy.of(reply);
        Duration wait = remedy == Remedy.RETRY ? shared.policy.waitAfter(retriesMade, failed.retryAfter()) : null;
        if (wait == null && (remedy == Remedy.NONE || !hasAfter(position))) {
            finish(new ModelEvent.Failed(reply, failed.retryAfter()));
            return;
        }
        out.emit(new ModelEvent.Retry(reply.model(), Objects.requireNonNull(reply.error())));
        if (wait == null) {
            fallBack(position);
        } else {
            stopWithCall(Uni.createFrom()
                    .voidItem()
                    .onItem()
                    .delayIt()
                    .by(wait.plusMillis(1))
                    .subscribe()
                    .with(waited -> attempt(position, retriesMade + 1), out::fail));
        }
    }

    private void finish(ModelEvent.Terminal last) {
        // The model has ended by itself; a cancellation would cost it its connection.
        started.clear();
        out.emit(last).complete();
    }

    private void fallBack(int position) {
        shared.metrics.fellBack(chain.members().get(position).label());
        attempt(position + 1, 0);
    }

    private boolean hasAfter(int position) {
        return position + 1 < chain.members().size();
    }

    private void stopWithCall(Cancellable work) {
        started.add(work);
        if (over) {
            work.cancel();
        }
    }
}
