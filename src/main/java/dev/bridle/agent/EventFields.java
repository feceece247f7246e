package dev.bridle.agent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.schema.Rejected;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;

/** The fields without which an event cannot be folded. Imports and recordings come from outside, and may lack them. */
final class EventFields {
    private static final Instant LATEST = Instant.parse("9999-12-31T23:59:59Z");
    private static final Map<String, List<String>> REQUIRED = Map.ofEntries(
            Map.entry("prompt_queued", List.of("/id", "/text")),
            Map.entry("steer_queued", List.of("/id", "/text")),
            Map.entry("withdrawn", List.of("/ids")),
            Map.entry("run_start", List.of("/traceId", "/spanId", "/agent", "/fingerprint/model")),
            Map.entry("context_built", List.of("/parts", "/toolsHash")),
            Map.entry("user_message", List.of("/id", "/text")),
            Map.entry("model_retry", List.of("/model", "/error/code")),
            Map.entry("assistant_message", List.of("/content", "/stopReason", "/model")),
            Map.entry("permission_decision", List.of("/callId", "/name", "/decision", "/reason")),
            Map.entry("tool_start", List.of("/callId", "/name")),
            Map.entry("tool_result", List.of("/callId", "/name", "/content")),
            Map.entry("compaction", List.of("/summary", "/throughSeq")),
            Map.entry("run_end", List.of("/stopReason", "/text")));

    private EventFields() {}

    static void check(JsonNode event) {
        for (String field : REQUIRED.getOrDefault(event.path("type").asText(), List.of())) {
            JsonNode value = event.at(field);
            if (value.isMissingNode() || value.isNull()) {
                throw refusal(event, "lacks '" + field.substring(1) + "'");
            }
        }
        event.forEachEntry((field, value) -> {
            if (!field.equals("input") && value.isArray() && value.valueStream().anyMatch(JsonNode::isNull)) {
                throw refusal(event, "has a null in '" + field + "'");
            }
        });
    }

    static Instant timeOf(JsonNode event) {
        try {
            Instant time = Instant.parse(event.path("time").asText());
            if (time.isAfter(LATEST) || time.isBefore(Instant.EPOCH)) {
                throw refusal(event, "has a 'time' outside the years 1970 to 9999");
            }
            return time;
        } catch (DateTimeParseException e) {
            throw refusal(event, "needs a 'time' in ISO 8601");
        }
    }

    private static Rejected refusal(JsonNode event, String why) {
        return Rejected.badInput(
                "event " + event.path("seq") + " (" + event.path("type").asText() + ") " + why);
    }
}
