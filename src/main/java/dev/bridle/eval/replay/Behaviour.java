package dev.bridle.eval.replay;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.agent.Event;
import dev.bridle.agent.Stored;
import dev.bridle.agent.internal.EventKind;
import dev.bridle.eval.replay.ReplayResult.Divergence;
import dev.bridle.schema.Block;
import dev.bridle.schema.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What a run did, without what chance decides: ids, times, token counts, retries, and the order in which a person
 * answered and concurrent calls ended. Within a turn, the policy's rulings come first, then each call's own steps.
 */
final class Behaviour {

    /** A reason is among what is only shown, since a reworded reason is the same decision. */
    private record Step(long seq, Place place, ObjectNode compared, ObjectNode shownOnly) {
        JsonNode shown() {
            return compared.deepCopy().setAll(shownOnly);
        }
    }

    private record Place(long turn, boolean afterRulings, int call) {
        static final Comparator<Place> ORDER = Comparator.comparingLong(Place::turn)
                .thenComparing(Place::afterRulings)
                .thenComparingInt(Place::call);
    }

    private final List<Step> steps = new ArrayList<>();
    private final Map<String, Integer> callOrder = new HashMap<>();
    private final Set<String> ruled = new HashSet<>();
    private final Set<String> started = new HashSet<>();
    private final boolean wordForWord;
    private long turn;

    /** Unless {@code wordForWord}, what the model says on its way to the answer is left out. */
    Behaviour(List<Stored> events, boolean wordForWord) {
        this.wordForWord = wordForWord;
        events.stream().filter(stored -> isStep(stored.event())).forEach(this::add);
        steps.sort(Comparator.comparing(Step::place, Place.ORDER));
    }

    static boolean isStep(Event event) {
        return switch (EventKind.of(event)) {
            case USER_MESSAGE, ASSISTANT_MESSAGE, COMPACTION, PERMISSION_DECISION, TOOL_START, TOOL_RESULT, RUN_END ->
                true;
            case PROMPT_QUEUED,
                    STEER_QUEUED,
                    WITHDRAWN,
                    CANCEL_REQUESTED,
                    RUN_START,
                    CONTEXT_BUILT,
                    SESSION_CONFIGURED,
                    MESSAGES_ADDED,
                    DELEGATED,
                    RETRY_QUEUED,
                    COMPACT_QUEUED,
                    TOOL_WAITING,
                    TOOL_ANSWERED,
                    NOTICE,
                    MODEL_RETRY -> false;
        };
    }

    /** Whether the event is a step of the conversation itself, rather than of a call. */
    static boolean isSpoken(Event event) {
        return event instanceof Event.UserMessage
                || event instanceof Event.AssistantMessage
                || event instanceof Event.Compaction;
    }

    /** The first of these steps that the other run did not take. */
    Optional<Divergence> firstDivergenceOf(Behaviour other) {
        for (int i = 0; i < steps.size(); i++) {
            Step expected = steps.get(i);
            if (i == other.steps.size()) {
                return Optional.of(new Divergence(expected.seq, expected.shown(), Json.object()));
            }
            Step actual = other.steps.get(i);
            if (!expected.compared.equals(actual.compared)) {
                return Optional.of(new Divergence(expected.seq, expected.shown(), actual.shown()));
            }
        }
        return Optional.empty();
    }

    private void add(Stored stored) {
        Event event = stored.event();
        ObjectNode compared = Json.object().put("type", event.type());
        ObjectNode shownOnly = Json.object();
        Place place;
        if (event instanceof Event.PermissionDecision decision) {
            compared.put("name", decision.name())
                    .put("decision", decision.decision().wireName())
                    .set("input", decision.input());
            shownOnly.put("reason", decision.reason());
            place = placeOf(decision.callId(), !ruled.add(decision.callId()));
        } else if (event instanceof Event.ToolStart start) {
            if (!started.add(start.callId())) {
                return; // It starts again after its question was answered, and a replay goes straight to the result.
            }
            compared.put("name", start.name()).set("input", start.input());
            place = placeOf(start.callId(), true);
        } else if (event instanceof Event.ToolResult result) {
            compared.put("name", result.name()).put("isError", result.isError());
            (started.contains(result.callId()) ? compared : shownOnly).put("content", result.content());
            place = placeOf(result.callId(), ruled.contains(result.callId()));
        } else {
            describeTurn(event, compared, shownOnly);
            place = new Place(++turn, false, -1);
        }
        steps.add(new Step(stored.seq(), place, compared, shownOnly));
    }

    private void describeTurn(Event event, ObjectNode compared, ObjectNode shownOnly) {
        if (event instanceof Event.UserMessage message) {
            compared.put("text", message.text());
        } else if (event instanceof Event.AssistantMessage reply) {
            (wordForWord ? compared : shownOnly).put("text", Block.textOf(reply.content()));
            compared.put("stopReason", reply.stopReason().wireName());
            for (Block.ToolCall call : Block.only(Block.ToolCall.class, reply.content())) {
                callOrder.put(call.id(), callOrder.size());
                compared.withArrayProperty("toolCalls")
                        .addObject()
                        .put("name", call.name())
                        .set("input", call.inputOrEmpty());
            }
            if (reply.error() != null) {
                shownOnly.put("error", reply.error().message());
            }
        } else if (event instanceof Event.Compaction compaction) {
            // A seq inside the run also counts queued messages and retries, so it is given in steps.
            compared.put(
                    "stepsKept",
                    steps.stream()
                            .filter(step -> step.seq > compaction.throughSeq())
                            .count());
        } else if (event instanceof Event.RunEnd end) {
            compared.put("stopReason", end.stopReason().wireName()).put("text", end.text());
        }
    }

    private Place placeOf(String callId, boolean afterRulings) {
        return new Place(turn, afterRulings, callOrder.getOrDefault(callId, 0));
    }
}
