package dev.bridle.agent.internal.loop;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.agent.Event;
import dev.bridle.agent.Fingerprint;
import dev.bridle.agent.Loops;
import dev.bridle.agent.RunKit;
import dev.bridle.agent.RunStop;
import dev.bridle.agent.SessionState;
import dev.bridle.agent.internal.state.RunState;
import dev.bridle.schema.Failure;
import dev.bridle.schema.Ids;
import io.opentelemetry.api.trace.SpanContext;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The events that start a run for the first queued message. */
public final class RunOpening {
    private static final Fingerprint NO_FINGERPRINT = new Fingerprint("", "", "", "", "", "", "");

    private RunOpening() {}

    public static List<Event> of(SessionState state, RunKit kit, Prefix prefix, Loops shared) {
        Fingerprint fingerprint = new Fingerprint(
                kit.model().name(),
                Ids.hash(prefix.systemPrompt()),
                prefix.event().toolsHash(),
                kit.briefing().skillSetHash(),
                shared.compactor().policyVersion(),
                kit.toolbox().policyVersion(),
                kit.recoveryPolicyVersion());
        Event.RunStart start = start(state, kit.agent().name(), fingerprint, kit, shared);
        List<Event> events = new ArrayList<>(List.of(start, prefix.event()));
        events.addAll(prefix.updates());
        state.context().newsOf(state.options().context()).ifPresent(events::add);
        if (start.wordlessId() == null) {
            if (start.outputSchema() != null && !RunState.withholdsSchema(prefix.event())) {
                events.add(TypedAnswer.request(start.outputSchema()));
            }
            events.add(heard(state.queue().first()));
        }
        return events;
    }

    /** A run that is not set up still starts and ends, so that its prompt is answered and leaves the queue. */
    public static List<Event> abandoned(
            SessionState state, String agent, RunStop stop, @Nullable Failure cause, Loops shared) {
        Event.RunStart start = start(state, agent, NO_FINGERPRINT, null, shared);
        Event end = new Event.RunEnd(stop, "", null, null, cause, null);
        return start.wordlessId() == null ? List.of(start, heard(state.queue().first()), end) : List.of(start, end);
    }

    static Event heard(Event.Queued message) {
        return new Event.UserMessage(message.id(), message.text(), message.blocks(), message.files());
    }

    private static Event.RunStart start(
            SessionState state, String agent, Fingerprint fingerprint, @Nullable RunKit kit, Loops shared) {
        Event.Queued message = state.queue().first();
        SpanContext root = shared.telemetry().spans().newRoot(message.origin());
        JsonNode schema = state.nextOutputSchema();
        return new Event.RunStart(
                root.getTraceId(),
                root.getSpanId(),
                root.isSampled(),
                message.origin(),
                agent,
                fingerprint,
                kit == null ? null : kit.briefing().promptVersion(),
                kit == null ? null : kit.briefing().retrieverVersion(),
                kit == null ? 0 : kit.limits().maxTurns(),
                state.options().metadata(),
                schema == null && kit != null && !(message instanceof Event.CompactQueued)
                        ? kit.outputSchema()
                        : schema,
                message instanceof Event.RetryQueued ? message.id() : null,
                message instanceof Event.CompactQueued ? message.id() : null);
    }
}
