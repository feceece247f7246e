package dev.bridle.telemetry;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.sdk.trace.IdGenerator;
import io.quarkus.arc.Unremovable;
import jakarta.inject.Singleton;

/**
 * Random ids, except for a span whose ids were stored earlier. The SDK has no other way to start such a span, and a
 * run's root must keep its ids when another process ends the run.
 */
@Singleton
@Unremovable
public final class PresetIds implements IdGenerator {
    private static final ThreadLocal<SpanContext> PRESET = new ThreadLocal<>();

    public static Span start(SpanBuilder builder, SpanContext ids) {
        PRESET.set(ids);
        try {
            return builder.startSpan();
        } finally {
            PRESET.remove();
        }
    }

    @Override
    public String generateSpanId() {
        SpanContext preset = PRESET.get();
        return preset == null ? IdGenerator.random().generateSpanId() : preset.getSpanId();
    }

    @Override
    public String generateTraceId() {
        SpanContext preset = PRESET.get();
        return preset == null ? IdGenerator.random().generateTraceId() : preset.getTraceId();
    }
}
