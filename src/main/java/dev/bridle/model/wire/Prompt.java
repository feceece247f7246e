package dev.bridle.model.wire;

import dev.bridle.schema.Message;
import dev.bridle.schema.ToolSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request as a dialect writes it: see {@link History} for what holds of its messages.
 *
 * @param model the provider's own name for it
 * @param system empty where there is none
 */
public record Prompt(
        Endpoint endpoint,
        String model,
        String system,
        List<Message> messages,
        List<ToolSpec> tools,
        @Nullable Double temperature,
        @Nullable Integer maxOutputTokens) {

    public boolean streaming() {
        return endpoint.capabilities().streaming();
    }
}
