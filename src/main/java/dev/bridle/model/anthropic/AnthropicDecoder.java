package dev.bridle.model.anthropic;

import static dev.bridle.model.wire.Fields.count;
import static dev.bridle.model.wire.Fields.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.model.ModelFault;
import dev.bridle.model.ReplyBuilder;
import dev.bridle.model.wire.Decoder;
import dev.bridle.model.wire.Fields;
import dev.bridle.model.wire.ToolNames;
import dev.bridle.schema.Json;
import dev.bridle.schema.StopReason;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a Messages stream, or a whole message. Blocks of the vendor's own server-side tools are passed over. */
final class AnthropicDecoder implements Decoder {
    private static final List<String> COUNTS =
            List.of("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens");

    private final ReplyBuilder reply;
    private final ToolNames names;
    private final Map<Integer, Open> open = new LinkedHashMap<>();

    /** Running totals, of which an event may repeat only some. */
    private final ObjectNode counts = Json.object();

    private @Nullable StopReason reason;
    private boolean stopped;

    AnthropicDecoder(ReplyBuilder reply, ToolNames names) {
        this.reply = reply;
        this.names = names;
    }

    @Override
    public boolean accept(JsonNode event) {
        int index = event.path("index").asInt();
        switch (text(event, "type")) {
            case "message_start" -> readMessage(event.path("message"));
            case "content_block_start" -> start(index, event.path("content_block"));
            case "content_block_delta" -> delta(index, event.path("delta"));
            case "content_block_stop" -> close(index);
            case "message_delta" -> {
                readReason(event.path("delta"));
                readUsage(event.path("usage"));
            }
            case "message_stop" -> stopped = true;
            case "message", "" -> {
                readMessage(event);
                stopped = event.path("content").isArray() || reason != null;
            }
            default -> {}
        }
        return stopped;
    }

    @Override
    public @Nullable StopReason end(boolean sawDone) {
        if (!stopped && !(sawDone && reason != null)) {
            return null;
        }
        List.copyOf(open.keySet()).forEach(this::close);
        return Objects.requireNonNullElse(reason, StopReason.END);
    }

    private void readMessage(JsonNode message) {
        readUsage(message.path("usage"));
        readReason(message);
        for (JsonNode block : message.path("content")) {
            start(-1, block);
            close(-1);
        }
    }

    private void start(int index, JsonNode block) {
        close(index);
        Open started = new Open();
        reply.charge(0);
        open.put(index, started);
        switch (text(block, "type")) {
            case "text" -> reply.text(text(block, "text"));
            case "thinking" -> {
                reply.reasoning(text(block, "thinking"));
                addSignature(started, text(block, "signature"));
            }
            case "redacted_thinking" -> reply.signReasoning(Json.object().put("data", text(block, "data")));
            case "tool_use" -> {
                started.callId = reply.startCall(text(block, "id"), names.original(text(block, "name")));
                // In a stream this is an empty placeholder, and the arguments follow.
                if (index < 0 || !block.path("input").isEmpty()) {
                    addArguments(started, Fields.arguments(block, "input"));
                }
            }
            default -> {}
        }
    }

    private void delta(int index, JsonNode delta) {
        switch (text(delta, "type")) {
            case "text_delta" -> reply.text(text(delta, "text"));
            case "thinking_delta" -> reply.reasoning(text(delta, "thinking"));
            case "signature_delta" -> addSignature(known(index), text(delta, "signature"));
            case "input_json_delta" -> addArguments(known(index), text(delta, "partial_json"));
            default -> {}
        }
    }

    /** A call without arguments stays open to the end, where the stop reason tells whether they were cut off. */
    private void close(int index) {
        Open block = open.remove(index);
        if (block == null) {
            return;
        }
        if (!block.signature.isEmpty()) {
            reply.signReasoning(Json.object().put("signature", block.signature.toString()));
        }
        if (block.callId != null && block.hasArguments) {
            reply.endCall(block.callId);
        }
    }

    private void addSignature(Open block, String piece) {
        reply.charge(piece.length());
        block.signature.append(piece);
    }

    private void addArguments(Open block, String piece) {
        if (block.callId != null) {
            block.hasArguments |= !piece.isEmpty();
            reply.arguments(block.callId, piece);
        }
    }

    private Open known(int index) {
        Open block = open.get(index);
        if (block == null) {
            throw ModelFault.badResponse("A fragment arrived for block " + index + ", which is not open.");
        }
        return block;
    }

    private void readReason(JsonNode holder) {
        reason = switch (text(holder, "stop_reason")) {
            case "" -> reason;
            case "max_tokens", "model_context_window_exceeded" -> StopReason.LENGTH;
            case "refusal" -> StopReason.REFUSAL;
            default -> StopReason.END;
        };
    }

    /** {@code input_tokens} leaves out what was read from the cache or written to it. */
    private void readUsage(JsonNode usage) {
        for (String field : COUNTS) {
            Long count = count(usage.path(field));
            if (count != null && (count > 0 || !counts.has(field))) {
                counts.put(field, count);
            }
        }
        reply.usage(Fields.usage(
                Fields.sum(counts, "input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"),
                count(counts.path("output_tokens")),
                null,
                count(counts.path("cache_read_input_tokens")),
                count(counts.path("cache_creation_input_tokens")),
                count(usage.path("output_tokens_details").path("thinking_tokens"))));
    }

    private static final class Open {
        final StringBuilder signature = new StringBuilder();

        @Nullable
        String callId;

        boolean hasArguments;
    }
}
