package dev.bridle.model;

import dev.bridle.schema.Message;
import dev.bridle.schema.ToolSpec;
import dev.bridle.telemetry.SpanParent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One call of a model, with the whole history.
 *
 * @param model an alias or {@code provider/model}; absent, the default. An adapter for one model ignores it.
 * @param parent where the call's {@code chat} spans hang
 */
public record ModelRequest(
        @Nullable String model,
        List<Message> messages,
        List<ToolSpec> tools,
        @Nullable Double temperature,
        @Nullable Integer maxOutputTokens,
        SpanParent parent) {

    public ModelRequest {
        messages = List.copyOf(messages);
        tools = List.copyOf(tools);
    }

    public static ModelRequest of(List<Message> messages, List<ToolSpec> tools) {
        return new ModelRequest(null, messages, tools, null, null, SpanParent.none());
    }

    public ModelRequest under(SpanParent newParent) {
        return new ModelRequest(model, messages, tools, temperature, maxOutputTokens, newParent);
    }
}
