package dev.bridle.model.ollama;

import static dev.bridle.model.wire.Fields.count;
import static dev.bridle.model.wire.Fields.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.model.ReplyBuilder;
import dev.bridle.model.wire.Decoder;
import dev.bridle.model.wire.Fields;
import dev.bridle.model.wire.ToolNames;
import dev.bridle.schema.Json;
import dev.bridle.schema.StopReason;
import org.jspecify.annotations.Nullable;

/** Reads Ollama's lines, of which a whole reply is one. A call always comes in one piece. */
final class OllamaDecoder implements Decoder {
    private final ReplyBuilder reply;
    private final ToolNames names;
    private @Nullable StopReason reason;
    private boolean thought;

    OllamaDecoder(ReplyBuilder reply, ToolNames names) {
        this.reply = reply;
        this.names = names;
    }

    @Override
    public boolean accept(JsonNode event) {
        JsonNode message = event.path("message");
        thought |= !text(message, "thinking").isEmpty();
        reply.reasoning(text(message, "thinking"));
        reply.text(text(message, "content"));
        for (JsonNode call : message.path("tool_calls")) {
            JsonNode function = call.path("function");
            reply.call(
                    text(call, "id"), names.original(text(function, "name")), Fields.arguments(function, "arguments"));
        }
        if (!event.path("done").asBoolean()) {
            return false;
        }
        if (thought) {
            // There is no signature, but only marked reasoning goes back to its provider.
            reply.signReasoning(Json.object().put("thinking", true));
        }
        reply.usage(Fields.usage(
                count(event.path("prompt_eval_count")),
                count(event.path("eval_count")),
                null,
                count(event.path("prompt_eval_cached_count")),
                null,
                null));
        reason = text(event, "done_reason").equals("length") ? StopReason.LENGTH : StopReason.END;
        return true;
    }

    @Override
    public @Nullable StopReason end(boolean sawDone) {
        return reason;
    }
}
