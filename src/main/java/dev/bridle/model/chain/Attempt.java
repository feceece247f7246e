package dev.bridle.model.chain;

import dev.bridle.model.ModelEvent;
import dev.bridle.schema.Failure;
import dev.bridle.schema.Reply;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** The account of one call of one model: its span, metrics and cost, and what its breaker is told. Closed once. */
final class Attempt {
    private final Chains shared;
    private final Chain.Member member;
    private final ChatSpan span;
    private final CompletableFuture<Void> outcome;
    private final AtomicBoolean closed = new AtomicBoolean();

    Attempt(Chains shared, Chain.Member member, ChatSpan span, CompletableFuture<Void> outcome) {
        this.shared = shared;
        this.member = member;
        this.span = span;
        this.outcome = outcome;
    }

    /** Gives the reply with its cost, and with no secret in its error, where providers quote a wrong key. */
    Reply close(ModelEvent.Terminal last) {
        Reply plain = last.reply();
        Failure error = plain.error();
        Reply reply = new Reply(
                plain.content(),
                plain.stopReason(),
                plain.model(),
                plain.usage(),
                shared.prices.of(member.model().name(), plain.usage()),
                error == null ? null : new Failure(error.code(), shared.secrets.mask(error.message())));
        if (closed.compareAndSet(false, true)) {
            span.end(reply);
            shared.metrics.modelCalled(member.label(), error == null ? "ok" : error.code(), span.elapsed());
            shared.metrics.spent(member.label(), reply.usage(), reply.cost());
            if (Remedy.of(reply) == Remedy.RETRY) {
                outcome.completeExceptionally(new IllegalStateException("the model failed"));
            } else {
                outcome.complete(null);
            }
        }
        return reply;
    }

    void cancelled() {
        if (closed.compareAndSet(false, true)) {
            span.endCancelled();
            shared.metrics.modelCalled(member.label(), "cancelled", span.elapsed());
            // A breaker that is trying its model again lets no other call through until it hears of this one.
            outcome.complete(null);
        }
    }
}
