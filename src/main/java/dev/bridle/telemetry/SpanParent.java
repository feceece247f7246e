package dev.bridle.telemetry;

import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;

/**
 * Where spans hang. It is passed by hand, since a run hops between threads and outlives its process.
 *
 * @param shared attributes that every span made here carries
 * @param capturesContent whether the user opted in to prompts, arguments and results on spans
 */
public record SpanParent(Tracer tracer, Context context, Attributes shared, boolean capturesContent) {

    /** Makes no spans. */
    public static SpanParent none() {
        return new SpanParent(OpenTelemetry.noop().getTracer("bridle"), Context.root(), Attributes.empty(), false);
    }

    public SpanBuilder child(String name) {
        return tracer.spanBuilder(name)
                .setParent(context)
                .setSpanKind(SpanKind.INTERNAL)
                .setAllAttributes(shared);
    }

    public SpanParent within(Span span) {
        return new SpanParent(tracer, context.with(span), shared, capturesContent);
    }

    public <T> SpanParent with(AttributeKey<T> key, T value) {
        return new SpanParent(
                tracer, context, shared.toBuilder().put(key, value).build(), capturesContent);
    }
}
