package dev.bridle.model.openai;

import static dev.bridle.model.wire.Fields.count;
import static dev.bridle.model.wire.Fields.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.model.ModelFault;
import dev.bridle.model.ReplyBuilder;
import dev.bridle.model.wire.Decoder;
import dev.bridle.model.wire.Fields;
import dev.bridle.model.wire.ProviderErrors;
import dev.bridle.model.wire.ToolNames;
import dev.bridle.schema.Json;
import dev.bridle.schema.StopReason;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads a Responses stream, or a whole response. An item's content may come as deltas, in the event that closes the
 * item, or only in the final response: the first of these that has it counts.
 */
final class ResponsesDecoder implements Decoder {
    private static final String MESSAGE = "message";
    private static final String REASONING = "reasoning";
    private static final String CALL = "function_call";

    private final ReplyBuilder reply;
    private final ToolNames names;
    private final ResponseItems items = new ResponseItems();
    private @Nullable StopReason reason;
    private boolean refused;

    ResponsesDecoder(ReplyBuilder reply, ToolNames names) {
        this.reply = reply;
        this.names = names;
    }

    @Override
    public boolean accept(JsonNode event) {
        String delta = text(event, "delta");
        JsonNode whole = event.path("item");
        switch (text(event, "type")) {
            case "response.output_item.added" -> start(items.add(text(whole, "type"), event), whole);
            case "response.output_text.delta" ->
                reply.text(items.find(MESSAGE, event).noted(delta));
            case "response.refusal.delta" -> refuse(items.find(MESSAGE, event).noted(delta));
            case "response.reasoning_summary_text.delta", "response.reasoning_text.delta", "response.reasoning.delta" ->
                reply.reasoning(items.find(REASONING, event).noted(delta));
            case "response.function_call_arguments.delta" -> arguments(items.find(CALL, event), delta);
            case "response.function_call_arguments.done" -> {
                ResponseItems.Item call = items.find(CALL, event);
                if (call.callId != null && !call.hasContent) {
                    arguments(call, Fields.arguments(event, "arguments"));
                }
            }
            case "response.output_item.done" -> close(items.find(text(whole, "type"), event), whole);
            case "response.completed", "response.done", "response.incomplete", "response.failed" ->
                readResponse(event.path("response"), text(event, "type").substring("response.".length()));
            case "" -> {
                if (event.has("output") || event.has("status")) {
                    readResponse(event, "");
                }
            }
            default -> {}
        }
        return reason != null;
    }

    @Override
    public @Nullable StopReason end(boolean sawDone) {
        return reason != null && refused ? StopReason.REFUSAL : reason;
    }

    private void start(ResponseItems.Item item, JsonNode whole) {
        if (item.type.equals(CALL)
                && item.callId == null
                && !text(whole, "name").isEmpty()) {
            item.callId = reply.startCall(text(whole, "call_id"), names.original(text(whole, "name")));
        }
    }

    private void arguments(ResponseItems.Item call, String piece) {
        if (call.callId == null) {
            throw ModelFault.badResponse("Arguments arrived for a tool call that was never named.");
        }
        reply.arguments(call.callId, call.noted(piece));
    }

    private void close(ResponseItems.Item item, JsonNode whole) {
        if (item.closed) {
            return;
        }
        item.closed = true;
        start(item, whole);
        if (!item.hasContent) {
            readContent(item, whole);
        }
        if (item.type.equals(REASONING)) {
            keepReasoning(whole);
        } else if (item.type.equals(MESSAGE)
                && item.hasContent
                && !text(whole, "phase").isEmpty()) {
            reply.signText(Json.object().put("phase", text(whole, "phase")));
        } else if (item.callId != null && item.hasContent) {
            reply.endCall(item.callId);
        }
    }

    private void readContent(ResponseItems.Item item, JsonNode whole) {
        switch (item.type) {
            case CALL -> arguments(item, Fields.arguments(whole, "arguments"));
            case REASONING -> {
                for (JsonNode part : whole.path(whole.path("summary").isEmpty() ? "content" : "summary")) {
                    reply.reasoning(item.noted(text(part, "text")));
                }
            }
            case MESSAGE -> {
                for (JsonNode part : whole.path("content")) {
                    reply.text(item.noted(text(part, "text")));
                    refuse(item.noted(text(part, "refusal")));
                }
            }
            default -> {}
        }
    }

    /** An item that holds only an id would be looked up in the vendor's store, where nothing was left. */
    private void keepReasoning(JsonNode whole) {
        if (whole instanceof ObjectNode item
                && !(text(item, "encrypted_content").isEmpty()
                        && item.path("content").isEmpty())) {
            ObjectNode kept = item.deepCopy().retain("type", "id", "summary", "content", "encrypted_content");
            kept.removeIf(JsonNode::isNull).putIfAbsent("summary", Json.array());
            reply.signReasoning(kept);
        }
    }

    private void refuse(String words) {
        refused |= !words.isEmpty();
        reply.text(words);
    }

    private void readResponse(JsonNode response, String announced) {
        readUsage(response.path("usage"));
        String status = text(response, "status").isEmpty() ? announced : text(response, "status");
        if (response.path("error").isObject() && !response.get("error").isEmpty()) {
            throw ProviderErrors.ofEvent(Json.object().set("error", response.get("error")));
        }
        if (List.of("failed", "cancelled", "queued").contains(status)) {
            throw ModelFault.badResponse("The provider ended the reply as '" + status + "'.");
        }
        Set<String> streamed = items.streamedTypes();
        for (JsonNode whole : response.path("output")) {
            String type = text(whole, "type");
            ResponseItems.Item item = streamed.contains(type) ? items.named(whole) : items.add(type, whole);
            if (item != null) {
                close(item, whole);
            }
        }
        boolean filtered = text(response.path("incomplete_details"), "reason").equals("content_filter");
        reason = filtered ? StopReason.REFUSAL : status.equals("incomplete") ? StopReason.LENGTH : StopReason.END;
    }

    private void readUsage(JsonNode usage) {
        reply.usage(Fields.usage(
                count(usage.path("input_tokens")),
                count(usage.path("output_tokens")),
                count(usage.path("total_tokens")),
                count(usage.path("input_tokens_details").path("cached_tokens")),
                count(usage.path("input_tokens_details").path("cache_write_tokens")),
                count(usage.path("output_tokens_details").path("reasoning_tokens"))));
    }
}
