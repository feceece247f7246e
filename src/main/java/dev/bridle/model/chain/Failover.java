package dev.bridle.model.chain;

import dev.bridle.model.Capabilities;
import dev.bridle.model.ModelAdapter;
import dev.bridle.model.ModelEvent;
import dev.bridle.model.ModelRequest;
import dev.bridle.schema.Reply;
import dev.bridle.telemetry.Metrics;
import dev.bridle.telemetry.Spans;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tries a chain's models in order, each again while its failure may pass. Cancelling stops all of it. */
record Failover(List<Member> members, RetryPolicy policy, Metrics metrics) implements ModelAdapter {
    /** {@code label} names the model in metrics. */
    record Member(ModelAdapter model, String label) {}

    /** {@code number} counts the requests of the whole call. */
    private record Attempt(int position, int retriesMade, long number) {}

    @Override
    public String name() {
        return members.stream().map(member -> member.model().name()).collect(Collectors.joining(","));
    }

    /** The first model's, but the least window, since any member may have to take the request. */
    @Override
    public Capabilities capabilities() {
        Capabilities first = members.get(0).model().capabilities();
        int window = members.stream()
                .mapToInt(member -> member.model().capabilities().windowTokens())
                .min()
                .orElseThrow();
        return new Capabilities(first.streaming(), first.nativeTools(), first.images(), window);
    }

    @Override
    public Multi<ModelEvent> stream(ModelRequest request) {
        return make(new Attempt(0, 0, 1), request);
    }

    private Multi<ModelEvent> make(Attempt attempt, ModelRequest request) {
        AtomicReference<ModelEvent.@Nullable Failed> failure = new AtomicReference<>();
        return members.get(attempt.position()).model().stream(
                        request.under(request.parent().with(Spans.ATTEMPT, attempt.number())))
                // A failure is its stream's last event. Holding it back costs far less than a flat map of every chunk.
                .filter(event -> !(event instanceof ModelEvent.Failed failed && failure.compareAndSet(null, failed)))
                .onCompletion()
                .switchTo(() -> {
                    ModelEvent.Failed failed = failure.getAndSet(null);
                    return failed == null ? Multi.createFrom().empty() : recover(failed, attempt, request);
                });
    }

    private Multi<ModelEvent> recover(ModelEvent.Failed failed, Attempt attempt, ModelRequest request) {
        Reply reply = failed.reply();
        Remedy remedy = Remedy.of(reply);
        boolean skipped = Breaker.SKIPPED.equals(reply.error());
        Duration wait = remedy == Remedy.RETRY && !skipped
                ? policy.waitAfter(attempt.retriesMade(), failed.retryAfter())
                : null;
        long number = attempt.number() + (skipped ? 0 : 1);
        Uni<Attempt> next;
        if (wait != null) {
            next = Uni.createFrom()
                    .item(new Attempt(attempt.position(), attempt.retriesMade() + 1, number))
                    .onItem()
                    .delayIt()
                    .by(wait.plusMillis(1));
        } else if (remedy != Remedy.NONE && attempt.position() + 1 < members.size()) {
            metrics.fellBack(members.get(attempt.position()).label());
            next = Uni.createFrom().item(new Attempt(attempt.position() + 1, 0, number));
        } else {
            return Multi.createFrom().item(failed);
        }
        return Multi.createFrom()
                .<ModelEvent>item(new ModelEvent.Retry(reply.model(), Objects.requireNonNull(reply.error())))
                .onCompletion()
                .switchTo(next.onItem().transformToMulti(following -> make(following, request)));
    }
}
