package dev.bridle.tool;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.schema.ToolSpec;
import io.smallrye.mutiny.Uni;
import java.util.Optional;

/** Something a model may call. Every CDI bean of this type is offered to the model. */
public interface Tool {

    ToolSpec spec();

    /** A tool that only reads is allowed unless a rule says otherwise, and may run beside others like it. */
    default boolean readsOnly() {
        return false;
    }

    /** Why this set-up cannot run the tool at all. Every call is then denied, whatever the rules say. */
    default Optional<String> refusal() {
        return Optional.empty();
    }

    /**
     * Runs a call whose input has passed the schema. It is called on a worker thread; cancelling the result must stop
     * the work. A failure becomes an error result that the model reads.
     */
    Uni<ToolResult> call(JsonNode input, ToolContext context);
}
