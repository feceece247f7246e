package dev.bridle.agent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.schema.Rejected;
import java.util.List;
import java.util.Map;

/** The fields without which an event cannot be folded. Imports and recordings come from outside, and may lack them. */
final class EventFields {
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
        String type = event.path("type").asText();
        for (String field : REQUIRED.getOrDefault(type, List.of())) {
            JsonNode value = event.at(field);
            if (value.isMissingNode() || value.isNull()) {
                throw Rejected.badInput(
                        "event " + event.path("seq") + " (" + type + ") lacks '" + field.substring(1) + "'");
            }
        }
    }
}
