package dev.bridle.agent;

import dev.bridle.schema.Failure;
import dev.bridle.schema.Ids;
import io.opentelemetry.api.trace.SpanContext;
import java.util.List;

/** The events that start a run for the first queued message. */
final class Beginnings {
    private static final Fingerprint NO_FINGERPRINT = new Fingerprint("", "", "", "", "", "", "");

    private Beginnings() {}

    static List<Event> of(SessionState state, RunKit kit, Shown shown, Loops shared) {
        Event.Queued message = state.queue.values().iterator().next();
        SpanContext root = shared.telemetry().newRoot(message.origin());
        Fingerprint fingerprint = new Fingerprint(
                kit.model().name(),
                Ids.hash(shown.systemPrompt()),
                shown.event().toolsHash(),
                kit.briefing().skillSetHash(),
                shared.compactor().policyVersion(),
                kit.toolbox().policyVersion(),
                kit.recoveryPolicyVersion());
        Event start = new Event.RunStart(
                root.getTraceId(),
                root.getSpanId(),
                root.isSampled(),
                message.origin(),
                kit.agent().name(),
                fingerprint,
                kit.briefing().promptVersion(),
                kit.briefing().retrieverVersion(),
                kit.limits().maxTurns());
        return List.of(start, shown.event(), heard(message));
    }

    /** A run that could not be set up still starts and ends, so that its prompt is answered and leaves the queue. */
    static List<Event> failed(SessionState state, String agent, Failure cause, Loops shared) {
        Event.Queued message = state.queue.values().iterator().next();
        SpanContext root = shared.telemetry().newRoot(message.origin());
        Event start = new Event.RunStart(
                root.getTraceId(),
                root.getSpanId(),
                root.isSampled(),
                message.origin(),
                agent,
                NO_FINGERPRINT,
                null,
                null,
                0);
        return List.of(start, heard(message), new Event.RunEnd(RunStop.ERROR, "", null, null, cause, null));
    }

    static Event heard(Event.Queued message) {
        return new Event.UserMessage(message.id(), message.text(), message.blocks());
    }
}
