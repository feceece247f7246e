package dev.bridle.eval.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.TokenUsage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One line of an answers file. Each benchmark fills the fields that it judges.
 *
 * @param calls a list of {@code {name, input}}, kept as JSON because {@code 5} and {@code 5.0} are judged differently
 * @param by who answered, so that a resumed run does not mix two contestants
 * @param deniedCalls how many of the agent's tool calls the permission rules refused
 */
public record Answer(
        String id,
        @Nullable JsonNode calls,
        @Nullable String text,
        @Nullable String url,
        @Nullable String patch,
        @Nullable String by,
        @Nullable TokenUsage usage,
        @Nullable Long deniedCalls) {
    record Call(String name, JsonNode input) {}

    public Answer {
        if (id == null) {
            throw new IllegalArgumentException("an answer needs 'id'");
        }
    }

    /** Empty if the reply is not a list of calls that each have a name and an object of arguments. */
    Optional<List<Call>> decodedCalls() {
        JsonNode given = needed("calls", calls);
        List<Call> decoded = new ArrayList<>();
        for (JsonNode call : given) {
            if (!call.path("name").isTextual() || !call.path("input").isObject()) {
                return Optional.empty();
            }
            decoded.add(new Call(call.path("name").textValue(), call.path("input")));
        }
        return given.isArray() ? Optional.of(decoded) : Optional.empty();
    }

    /** A field without which the task cannot be judged. */
    <T> T needed(String field, @Nullable T value) {
        if (value == null) {
            throw Rejected.badInput("the answer to '" + id + "' needs '" + field + "'");
        }
        return value;
    }
}
