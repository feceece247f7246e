package dev.bridle.model.chain;

import io.smallrye.faulttolerance.api.TypedGuard;
import io.smallrye.mutiny.Uni;
import jakarta.enterprise.util.TypeLiteral;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** One model's circuit breaker. SmallRye guards single results, so it is shown each stream's outcome alone. */
final class Breaker {
    private final TypedGuard<CompletionStage<Void>> guard;

    Breaker(RetryPolicy policy) {
        guard = TypedGuard.create(new TypeLiteral<CompletionStage<Void>>() {})
                .withCircuitBreaker()
                .requestVolumeThreshold(policy.breakerFailures())
                .failureRatio(1.0)
                .delay(policy.breakerDelay().toMillis(), ChronoUnit.MILLIS)
                .done()
                .build();
    }

    /**
     * Whether the circuit lets a call through. If so, it counts the call as failed when {@code outcome} fails. On an
     * event loop, SmallRye answers in a later task.
     */
    Uni<Boolean> admits(CompletableFuture<Void> outcome) {
        CompletableFuture<Boolean> admitted = new CompletableFuture<>();
        var unused = guard.get(() -> {
                    admitted.complete(true);
                    return outcome;
                })
                .whenComplete((nothing, refusedOrFailed) -> admitted.complete(false));
        return Uni.createFrom().completionStage(admitted);
    }
}
