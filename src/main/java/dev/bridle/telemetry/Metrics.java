package dev.bridle.telemetry;

import dev.bridle.schema.TokenUsage;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Bridle's Prometheus metrics. Label values come from settings, never from what a model wrote. */
@Singleton
public final class Metrics {
    private static final Duration[] BUCKETS = LongStream.of(
                    100, 250, 500, 1_000, 2_500, 5_000, 10_000, 30_000, 60_000, 300_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final MeterRegistry registry;

    public Metrics(MeterRegistry registry) {
        this.registry = registry;
    }

    /** Records nothing. */
    public static Metrics none() {
        return new Metrics(new CompositeMeterRegistry());
    }

    public void runEnded(String agent, String stopReason, Duration took) {
        registry.counter("bridle.runs", "agent", agent, "stop_reason", stopReason)
                .increment();
        time("bridle.run.duration", "agent", agent, took);
    }

    public void toolCalled(String tool, boolean ok) {
        registry.counter("bridle.tool.calls", "tool", tool, "outcome", ok ? "ok" : "error")
                .increment();
    }

    /** One attempt; {@code outcome} is {@code ok}, {@code cancelled} or an error code. */
    public void modelCalled(String model, String outcome, Duration took) {
        registry.counter("bridle.model.calls", "model", model, "outcome", outcome)
                .increment();
        time("bridle.model.duration", "model", model, took);
    }

    /** A chain gave up on this model and moved to its next. */
    public void fellBack(String model) {
        registry.counter("bridle.model.fallbacks", "model", model).increment();
    }

    public void spent(String model, @Nullable TokenUsage usage, @Nullable Double cost) {
        if (usage != null) {
            countTokens(model, "input", usage.inputTokens());
            countTokens(model, "output", usage.outputTokens());
        }
        if (cost != null) {
            registry.counter("bridle.cost", "model", model).increment(cost);
        }
    }

    public void evalCaseJudged(String category, boolean passed) {
        registry.counter("bridle.eval.cases", "category", category, "outcome", passed ? "pass" : "fail")
                .increment();
    }

    private void countTokens(String model, String type, @Nullable Long tokens) {
        if (tokens != null) {
            registry.counter("bridle.tokens", "model", model, "type", type).increment(tokens.doubleValue());
        }
    }

    private void time(String name, String label, String value, Duration took) {
        Timer.builder(name)
                .tag(label, value)
                .serviceLevelObjectives(BUCKETS)
                .register(registry)
                .record(took);
    }
}
