package dev.bridle.agent;

import dev.bridle.config.RunSettings;
import dev.bridle.schema.Json;
import dev.bridle.telemetry.Metrics;
import dev.bridle.telemetry.PresetIds;
import dev.bridle.telemetry.SpanParent;
import dev.bridle.telemetry.Spans;
import dev.bridle.tool.Decision;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.trace.IdGenerator;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Spans and metrics as a view of the log: the process that commits the event which ends a phase emits that phase's span,
 * with the times that the log holds. So a trace is whole even when its run moved between processes.
 */
@Singleton
public final class RunTelemetry {
    private final Tracer tracer;
    private final Metrics metrics;
    private final boolean capturesContent;

    @Inject
    RunTelemetry(Tracer tracer, Metrics metrics, RunSettings settings) {
        this(tracer, metrics, settings.captureContent());
    }

    public RunTelemetry(Tracer tracer, Metrics metrics, boolean capturesContent) {
        this.tracer = tracer;
        this.metrics = metrics;
        this.capturesContent = capturesContent;
    }

    /** Emits nothing. */
    public static RunTelemetry none() {
        return new RunTelemetry(SpanParent.none().tracer(), Metrics.none(), false);
    }

    /** To be called for each event that this process committed, before it is applied to the state. */
    public void committed(String sessionId, SessionState before, Stored stored) {
        RunState run = before.run;
        Event event = stored.event();
        if (run == null) {
            return;
        }
        if (event instanceof Event.ContextBuilt context) {
            contextBuilt(phase(sessionId, run, Spans.CONTEXT_BUILT, run.startedAt), context)
                    .end(stored.time());
        } else if (event instanceof Event.PermissionDecision decision) {
            Instant asked = run.call(decision.callId()).askedAt;
            Span span = phase(sessionId, run, Spans.PERMISSION_DECISION, asked == null ? before.stepSince() : asked);
            decided(span, decision).end(stored.time());
        } else if (event instanceof Event.ToolResult result) {
            toolEnded(sessionId, run, result, stored.time());
        } else if (event instanceof Event.Compaction compaction) {
            phase(sessionId, run, Spans.COMPACTION, before.stepSince())
                    .setAttribute(Spans.TOKENS_BEFORE, compaction.tokensBefore())
                    .setAttribute(Spans.TOKENS_AFTER, compaction.tokensAfter())
                    .end(stored.time());
        } else if (event instanceof Event.RunEnd end) {
            answered(phase(sessionId, run, Spans.FINAL_ANSWER, before.stepSince()), end)
                    .end(stored.time());
            root(sessionId, run, end).end(stored.time());
            metrics.runEnded(
                    run.start.agent(), end.stopReason().wireName(), Duration.between(run.startedAt, stored.time()));
        }
    }

    /** The ids of a new run's root. The span that yields them is never ended; it only lets the sampler decide. */
    SpanContext newRoot(@Nullable TraceOrigin origin) {
        SpanContext caller = callerOf(origin);
        SpanContext sampled = tracer.spanBuilder(Spans.INVOKE_AGENT)
                .setParent(under(caller))
                .startSpan()
                .getSpanContext();
        if (sampled.isValid() && !sampled.equals(caller)) {
            return sampled;
        }
        IdGenerator ids = IdGenerator.random();
        return contextOf(caller.isValid() ? caller.getTraceId() : ids.generateTraceId(), ids.generateSpanId(), false);
    }

    SpanParent parentOf(String sessionId, RunState run) {
        return new SpanParent(tracer, under(rootOf(run)), identity(sessionId, run), capturesContent);
    }

    private Span phase(String sessionId, RunState run, String name, Instant start) {
        return parentOf(sessionId, run).child(name).setStartTimestamp(start).startSpan();
    }

    private static Span contextBuilt(Span span, Event.ContextBuilt context) {
        context.parts().forEach(part -> span.setAttribute(Spans.partTokens(part.name()), part.tokens()));
        return span.setAttribute(Spans.partTokens("tools"), context.toolsTokens())
                .setAttribute(
                        Spans.CONTEXT_PARTS,
                        context.parts().stream()
                                .map(Event.ContextBuilt.Part::name)
                                .toList())
                .setAttribute(Spans.CONTEXT_TOKENS, context.tokens());
    }

    private Span decided(Span span, Event.PermissionDecision decision) {
        // A person's reason is their own words, and so is content.
        boolean showsReason = decision.by() == null || capturesContent;
        return span.setAttribute(Spans.TOOL_NAME, decision.name())
                .setAttribute(Spans.TOOL_CALL_ID, decision.callId())
                .setAttribute(Spans.DECISION, decision.decision().wireName())
                .setAttribute(Spans.DECISION_REASON, showsReason ? decision.reason() : "answered by " + decision.by());
    }

    private void toolEnded(String sessionId, RunState run, Event.ToolResult result, Instant time) {
        CallState call = run.call(result.callId());
        if (call.startedAt == null && call.decision != null) {
            return; // Denied or cancelled: nothing was executed, and the decision has its own span.
        }
        Span span = phase(
                        sessionId,
                        run,
                        Spans.EXECUTE_TOOL + " " + result.name(),
                        call.startedAt == null ? time : call.startedAt)
                .setAttribute(Spans.OPERATION, Spans.EXECUTE_TOOL)
                .setAttribute(Spans.TOOL_NAME, result.name())
                .setAttribute(Spans.TOOL_CALL_ID, result.callId())
                .setAttribute(
                        Spans.OUTPUT_CHARS,
                        result.fullChars() == null ? result.content().length() : result.fullChars())
                .setAttribute(Spans.TRUNCATED, result.fullChars() != null);
        if (capturesContent) {
            span.setAttribute(Spans.TOOL_ARGUMENTS, call.call.inputOrEmpty().toString())
                    .setAttribute(Spans.TOOL_RESULT, result.content());
        }
        boolean ran = call.is(Decision.ALLOW);
        if (result.isError()) {
            Spans.setError(span, ran ? "tool_error" : "invalid_call");
        }
        span.end(time);
        metrics.toolCalled(ran ? result.name() : "(invalid)", !result.isError());
    }

    private static Span answered(Span span, Event.RunEnd end) {
        Spans.setIfKnown(span, Spans.CITATIONS, end.citations());
        return span.setAttribute(Spans.STOP_REASON, end.stopReason().wireName());
    }

    private Span root(String sessionId, RunState run, Event.RunEnd end) {
        TraceOrigin origin = run.start.origin();
        SpanBuilder builder = tracer.spanBuilder(Spans.INVOKE_AGENT + " " + run.start.agent())
                .setParent(under(callerOf(origin)))
                .addLink(Traceparents.parse(origin == null ? null : origin.link()))
                .setStartTimestamp(run.startedAt)
                .setAllAttributes(identity(sessionId, run))
                .setAttribute(Spans.OPERATION, Spans.INVOKE_AGENT)
                .setAttribute(Spans.AGENT_NAME, run.start.agent())
                .setAttribute(Spans.REQUEST_MODEL, run.start.fingerprint().model())
                .setAttribute(Spans.TURNS, (long) run.turns)
                .setAttribute(Spans.STOP_REASON, end.stopReason().wireName());
        Span span = PresetIds.start(builder, rootOf(run));
        Fingerprint fingerprint = run.start.fingerprint();
        span.setAttribute(Spans.PROVIDER, fingerprint.model().split("/", 2)[0]);
        Json.tree(fingerprint)
                .forEachEntry((field, value) -> span.setAttribute(Spans.fingerprint(field), value.asText()));
        Spans.setUsage(span, end.usage(), end.cost());
        Spans.setIfKnown(span, Spans.RETRIEVER_VERSION, run.start.retrieverVersion());
        if (end.error() != null) {
            Spans.setError(span, end.error().code());
        }
        return span;
    }

    private static Attributes identity(String sessionId, RunState run) {
        AttributesBuilder shared =
                Attributes.builder().put(Spans.CONVERSATION_ID, sessionId).put(Spans.RUN_ID, run.id);
        if (run.start.promptVersion() != null) {
            shared.put(Spans.PROMPT_VERSION, run.start.promptVersion().id());
        }
        return shared.build();
    }

    private static SpanContext callerOf(@Nullable TraceOrigin origin) {
        return Traceparents.parse(origin == null ? null : origin.traceparent());
    }

    private static SpanContext rootOf(RunState run) {
        return contextOf(run.start.traceId(), run.start.spanId(), run.start.sampled());
    }

    private static SpanContext contextOf(String traceId, String spanId, boolean sampled) {
        return SpanContext.create(
                traceId, spanId, sampled ? TraceFlags.getSampled() : TraceFlags.getDefault(), TraceState.getDefault());
    }

    private static Context under(SpanContext parent) {
        return Context.root().with(Span.wrap(parent));
    }
}
