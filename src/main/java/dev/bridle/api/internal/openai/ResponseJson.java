package dev.bridle.api.internal.openai;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.agent.RunStop;
import dev.bridle.agent.SessionOptions;
import dev.bridle.api.Refusal;
import dev.bridle.model.Sampling;
import dev.bridle.schema.Block;
import dev.bridle.schema.Json;
import dev.bridle.schema.TokenUsage;
import dev.bridle.schema.ToolSpec;
import dev.bridle.tool.Excerpt;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The response object of the Responses protocol, with each field that the Open Responses specification requires. */
final class ResponseJson {
    /** How many characters at the start of the session's instructions came from system messages. */
    private static final String SYSTEM_CHARS = "system_chars";

    private ResponseJson() {}

    /** The fields of a request that its response repeats, and that the session's options do not hold. */
    static JsonNode noteOf(OpenAiRequest request, String system) {
        OpenAiBody body = request.body();
        JsonNode given = RequestOptions.given(body.text()).path("format");
        ObjectNode format = Json.object().put("type", given.path("type").asText("text"));
        if (given.has("schema")) {
            format.put("name", Excerpt.head(given.path("name").asText(), 64))
                    .put("strict", given.path("strict").asBoolean())
                    .putNull("description");
        }
        ObjectNode note = Json.object()
                .put(SYSTEM_CHARS, system.length())
                .put("previous_response_id", body.previousResponseId())
                .put("background", request.inBackground())
                .put("store", !Boolean.FALSE.equals(body.store()))
                .put("user", body.user())
                .put(
                        "safety_identifier",
                        body.safetyIdentifier() == null ? null : Excerpt.head(body.safetyIdentifier(), 200));
        note.putObject("text").set("format", format);
        return note.set("metadata", Json.tree(Objects.requireNonNullElse(body.metadata(), Map.of())));
    }

    static String systemOf(ResponseView view, JsonNode note) {
        String all = Objects.requireNonNullElse(view.options().instructions(), "");
        return all.substring(0, Math.min(note.path(SYSTEM_CHARS).asInt(), all.length()));
    }

    /** The response as it stands. */
    static ObjectNode of(ResponseView view, JsonNode note) {
        String status = statusOf(view);
        ObjectNode response = begun(view, note).put("status", status);
        ArrayNode output = response.putArray("output");
        if (!view.text(0).isEmpty()) {
            output.add(message(view));
        }
        view.calls().forEach(call -> output.add(call(view, call, output.size())));
        Refusal failure = view.failure();
        if (failure != null) {
            response.set("error", Json.tree(OpenAiErrors.error(failure)));
        } else if (status.equals("completed")) {
            response.put("completed_at", view.lastTime().getEpochSecond());
        } else if (status.equals("incomplete")) {
            response.putObject("incomplete_details").put("reason", reasonOf(view.stop()));
        }
        response.set("usage", usage(view.usage(), "input_tokens", "output_tokens"));
        return response.set("bridle", view.links());
    }

    /** The response before it has any output. */
    static ObjectNode begun(ResponseView view, JsonNode note) {
        SessionOptions options = view.options();
        Sampling sampling = Objects.requireNonNullElse(options.sampling(), Sampling.DEFAULTS);
        String instructions = Objects.requireNonNullElse(options.instructions(), "")
                .substring(systemOf(view, note).length())
                .replaceFirst("^\n\n", "");
        ObjectNode response = Json.object()
                .put("id", ResponseIds.ofResponse(view.start()))
                .put("object", "response")
                .put("created_at", view.createdAt().getEpochSecond())
                .put("status", "in_progress")
                .put("model", view.agent())
                .put("instructions", instructions.isEmpty() ? null : instructions)
                .put("temperature", Objects.requireNonNullElse(sampling.temperature(), 1.0))
                .put("top_p", Objects.requireNonNullElse(sampling.topP(), 1.0))
                .put("max_output_tokens", sampling.maxOutputTokens())
                .put("parallel_tool_calls", !Boolean.FALSE.equals(sampling.parallelToolCalls()))
                .put("truncation", "auto")
                .put("service_tier", "default");
        List.of("presence_penalty", "frequency_penalty", "top_logprobs").forEach(key -> response.put(key, 0));
        List.of("completed_at", "error", "incomplete_details", "usage", "max_tool_calls", "prompt_cache_key")
                .forEach(response::putNull);
        response.putArray("output");
        response.putObject("reasoning")
                .put("effort", sampling.reasoningEffort())
                .putNull("summary");
        Sampling.ToolChoice choice = Objects.requireNonNullElse(sampling.toolChoice(), Sampling.ToolChoice.AUTO);
        if (choice.name() == null) {
            response.put("tool_choice", choice.mode());
        } else {
            response.putObject("tool_choice").put("type", "function").put("name", choice.name());
        }
        ArrayNode tools = response.putArray("tools");
        for (ToolSpec tool : Objects.requireNonNullElse(options.tools(), List.<ToolSpec>of())) {
            tools.addObject()
                    .put("type", "function")
                    .put("name", tool.name())
                    .put("description", tool.description())
                    .put("strict", true)
                    .set("parameters", tool.inputSchema());
        }
        response.setAll((ObjectNode) note.deepCopy());
        response.remove(SYSTEM_CHARS);
        if (response.at("/text/format").has("name")) {
            response.withObject("/text/format").set("schema", options.outputSchema());
        }
        return response;
    }

    static ObjectNode message(ResponseView view) {
        String status = statusOf(view);
        ObjectNode message = Json.object()
                .put("type", "message")
                .put("id", ResponseIds.ofMessage(view.start()))
                .put("role", "assistant")
                .put("status", status.equals("completed") || !view.isOver() ? status : "incomplete");
        message.putArray("content").add(textPart(view.text(0)));
        return message;
    }

    static ObjectNode textPart(String text) {
        ObjectNode part = Json.object().put("type", "output_text").put("text", text);
        part.putArray("annotations");
        part.putArray("logprobs");
        return part;
    }

    /** Both protocols count alike, under other names. */
    static @Nullable ObjectNode usage(@Nullable TokenUsage usage, String inputKey, String outputKey) {
        if (usage == null) {
            return null;
        }
        ObjectNode counts = Json.object()
                .put(inputKey, orZero(usage.inputTokens()))
                .put(outputKey, orZero(usage.outputTokens()))
                .put("total_tokens", TokenUsage.spent(usage));
        counts.putObject(inputKey + "_details")
                .put("cached_tokens", orZero(usage.cachedInputTokens()))
                .put("cache_write_tokens", orZero(usage.cacheWriteTokens()));
        counts.putObject(outputKey + "_details").put("reasoning_tokens", orZero(usage.reasoningTokens()));
        return counts;
    }

    private static ObjectNode call(ResponseView view, Block.ToolCall call, int index) {
        return Json.object()
                .put("type", "function_call")
                .put("id", ResponseIds.ofCall(view.start(), index))
                .put("call_id", call.id())
                .put("name", call.name())
                .put("arguments", call.inputOrEmpty().toString())
                .put("status", "completed");
    }

    private static String statusOf(ResponseView view) {
        return switch (view.outcome()) {
            case IN_PROGRESS -> "in_progress";
            case ANSWERED, CALLS -> "completed";
            case WAITING, STOPPED -> "incomplete";
            case CANCELLED -> "cancelled";
            case FAILED -> "failed";
        };
    }

    private static String reasonOf(@Nullable RunStop stop) {
        if (stop == null) {
            return "approval_required";
        }
        return switch (stop) {
            case LENGTH -> "max_output_tokens";
            case REFUSAL -> "content_filter";
            default -> stop.wireName();
        };
    }

    private static long orZero(@Nullable Long count) {
        return count == null ? 0 : count;
    }
}
