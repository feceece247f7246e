package dev.bridle.telemetry;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.schema.Block;
import dev.bridle.schema.Json;
import dev.bridle.schema.Message;
import dev.bridle.schema.Reply;
import dev.bridle.schema.StopReason;
import java.util.List;
import java.util.Locale;

/** Messages in the shape that the GenAI conventions give them. Images' bytes and providers' signatures stay out. */
public final class SpanMessages {
    private SpanMessages() {}

    public static String input(List<Message> messages) {
        ArrayNode list = Json.array();
        messages.forEach(message -> list.add(of(message)));
        return list.toString();
    }

    public static String output(Reply reply) {
        String reason = reply.stopReason() == StopReason.END
                ? "stop"
                : reply.stopReason().wireName();
        return Json.array()
                .add(of(Message.assistant(reply.content())).put("finish_reason", reason))
                .toString();
    }

    private static ObjectNode of(Message message) {
        ObjectNode written = Json.object().put("role", message.role().name().toLowerCase(Locale.ROOT));
        ArrayNode parts = written.putArray("parts");
        if (message.toolCallId() == null) {
            message.content().forEach(block -> write(block, parts.addObject()));
        } else {
            parts.addObject()
                    .put("type", "tool_call_response")
                    .put("id", message.toolCallId())
                    .put("response", message.text());
        }
        return written;
    }

    private static void write(Block block, ObjectNode part) {
        if (block instanceof Block.Text text) {
            part.put("type", "text").put("content", text.text());
        } else if (block instanceof Block.Reasoning reasoning) {
            part.put("type", "reasoning").put("content", reasoning.text());
        } else if (block instanceof Block.ToolCall call) {
            part.put("type", "tool_call")
                    .put("id", call.id())
                    .put("name", call.name())
                    .set("arguments", call.inputOrEmpty());
        } else if (block instanceof Block.Image image) {
            part.put("type", "image").put("mime_type", image.mediaType());
        }
    }
}
