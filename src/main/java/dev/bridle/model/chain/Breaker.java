package dev.bridle.model.chain;

import dev.bridle.model.ModelAdapter;
import dev.bridle.model.ModelErrorCode;
import dev.bridle.model.ModelEvent;
import dev.bridle.model.ModelInterceptor;
import dev.bridle.model.ModelRequest;
import dev.bridle.schema.Failure;
import dev.bridle.schema.Reply;
import dev.bridle.schema.StopReason;
import io.smallrye.faulttolerance.api.CircuitBreakerState;
import io.smallrye.faulttolerance.api.TypedGuard;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import jakarta.enterprise.util.TypeLiteral;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** One model's circuit breaker. SmallRye guards single results, so it is shown each stream's outcome alone. */
final class Breaker {
    static final Failure SKIPPED =
            ModelErrorCode.MODEL_OVERLOADED.failure("Skipped, since its latest calls all failed.");

    private final TypedGuard<CompletionStage<Void>> guard;

    private volatile boolean closed = true;
    private volatile boolean failedLast;

    Breaker(RetryPolicy policy) {
        guard = TypedGuard.create(new TypeLiteral<CompletionStage<Void>>() {})
                .withCircuitBreaker()
                .requestVolumeThreshold(policy.breakerFailures())
                .failureRatio(1.0)
                .delay(policy.breakerDelay().toMillis(), ChronoUnit.MILLIS)
                .onStateChange(state -> closed = state == CircuitBreakerState.CLOSED)
                .done()
                .build();
    }

    /** A chain's last model is not skipped even while its circuit is open, since that could only fail. */
    ModelInterceptor guarding(boolean maySkip) {
        return (request, next) -> maySkip && !isHealthy()
                ? ifAdmitted(request, next)
                : next.stream(request).invoke(this::reportAfterwards);
    }

    /** While it is, calls need not ask the guard. */
    private boolean isHealthy() {
        return closed && !failedLast;
    }

    private Multi<ModelEvent> ifAdmitted(ModelRequest request, ModelAdapter next) {
        CompletableFuture<Void> outcome = new CompletableFuture<>();
        return admits(outcome)
                .onItem()
                .transformToMulti(admitted -> admitted
                        ? next.stream(request).invoke(event -> report(event, outcome))
                        : Multi.createFrom()
                                .<ModelEvent>item(new ModelEvent.Failed(
                                        new Reply(List.of(), StopReason.ERROR, next.name(), null, null, SKIPPED))))
                // A breaker that is trying its model again lets no other call through until it hears of this one.
                .onTermination()
                .invoke(() -> outcome.complete(null));
    }

    /** For a call that did not ask the guard. One success after another is no news to it. */
    private void reportAfterwards(ModelEvent event) {
        if (event instanceof ModelEvent.Terminal last && (!isHealthy() || isFailure(last))) {
            CompletableFuture<Void> outcome = new CompletableFuture<>();
            report(last, outcome);
            admits(outcome).subscribe().with(admitted -> {});
        }
    }

    private void report(ModelEvent event, CompletableFuture<Void> outcome) {
        if (event instanceof ModelEvent.Terminal last) {
            if (isFailure(last)) {
                failedLast = true;
                outcome.completeExceptionally(new IllegalStateException("the model failed"));
            } else {
                outcome.complete(null);
            }
        }
    }

    private static boolean isFailure(ModelEvent.Terminal last) {
        return Remedy.of(last.reply()) == Remedy.RETRY;
    }

    /**
     * Whether the circuit lets a call through. If so, it counts the call as failed when {@code outcome} fails. On an
     * event loop, SmallRye answers in a later task.
     */
    private Uni<Boolean> admits(CompletableFuture<Void> outcome) {
        CompletableFuture<Boolean> admitted = new CompletableFuture<>();
        var unused = guard.get(() -> {
                    admitted.complete(true);
                    return outcome.thenRun(() -> failedLast = false);
                })
                .whenComplete((nothing, refusedOrFailed) -> admitted.complete(false));
        return Uni.createFrom().completionStage(admitted);
    }
}
