package dev.bridle.model.scripted;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.model.ModelErrorCode;
import dev.bridle.schema.Block;
import dev.bridle.schema.Json;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.StopReason;
import dev.bridle.schema.TokenUsage;
import dev.bridle.schema.UserFiles;
import dev.bridle.schema.internal.Rejections;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a script: a list of turns, each a string or a {@link Written}. */
final class ScriptFile {

    /** Its blocks come in the order of these fields. */
    record Written(
            @Nullable String reasoning,
            @Nullable String text,
            @Nullable List<Call> toolCalls,
            @Nullable List<Block> content,
            @Nullable String stopReason,
            @Nullable String error,
            @Nullable ModelErrorCode code,
            @Nullable TokenUsage usage) {}

    /** {@code rawInput} goes out as it is, to play a model that writes broken JSON. */
    record Call(
            @Nullable String id,
            String name,
            @Nullable JsonNode input,
            @Nullable String rawInput) {
        Call {
            Objects.requireNonNull(name, "a tool call needs 'name'");
        }
    }

    private ScriptFile() {}

    static List<Turn> read(Path file) {
        JsonNode script = UserFiles.tree(file);
        return UserFiles.naming(file, () -> turns(script));
    }

    static List<Turn> turns(JsonNode script) {
        if (!script.isArray() || script.isEmpty()) {
            throw Rejected.badInput("a script is a list of one or more turns");
        }
        List<Turn> turns = new ArrayList<>();
        for (JsonNode node : script) {
            turns.add(Rejections.at("turn " + (turns.size() + 1), () -> turn(node)));
        }
        return turns;
    }

    private static Turn turn(JsonNode node) {
        if (node.isTextual()) {
            return Turn.text(node.textValue());
        }
        if (!node.isObject()) {
            throw Rejected.badInput("expected text, in quotes, or an object");
        }
        Written written = Json.convertStrictly(node, Written.class);
        List<Block> content = content(written);
        boolean fails = written.error() != null || written.code() != null;
        String stop = Objects.requireNonNullElse(written.stopReason(), fails ? "error" : "end");
        StopReason reason =
                switch (stop.strip().toLowerCase(Locale.ROOT)) {
                    case "end", "tool_call" -> StopReason.END;
                    case "length" -> StopReason.LENGTH;
                    case "refusal" -> StopReason.REFUSAL;
                    case "error" -> StopReason.ERROR;
                    case "aborted", "cancelled" -> StopReason.CANCELLED;
                    default ->
                        throw Rejected.badInput("'stopReason' is '" + stop
                                + "'; use end, tool_call, length, refusal, error or aborted");
                };
        if (fails && reason != StopReason.ERROR && reason != StopReason.CANCELLED) {
            throw Rejected.badInput("'error' and 'code' go only with the stop reasons error and aborted");
        }
        String message = Objects.requireNonNullElse(written.error(), "The script fails here.");
        ModelErrorCode code = Objects.requireNonNullElse(written.code(), ModelErrorCode.MODEL_BAD_REQUEST);
        return new Turn(
                content,
                reason,
                withTotal(written.usage()),
                switch (reason) {
                    case ERROR -> code.failure(message);
                    case CANCELLED -> Turn.aborted(message, "").error();
                    default -> null;
                });
    }

    private static List<Block> content(Written written) {
        List<Block> content = new ArrayList<>();
        if (written.reasoning() != null) {
            content.add(Block.reasoning(written.reasoning()));
        }
        if (written.text() != null) {
            content.add(Block.text(written.text()));
        }
        for (Call call : entries("toolCalls", written.toolCalls())) {
            String id = Objects.requireNonNullElse(call.id(), "");
            content.add(new Block.ToolCall(id, call.name(), call.input(), call.rawInput(), null, null, null));
        }
        content.addAll(entries("content", written.content()));
        if (content.stream().anyMatch(Block.Image.class::isInstance)) {
            throw Rejected.badInput("a model's reply cannot hold an image");
        }
        return content;
    }

    private static <T> List<T> entries(String field, @Nullable List<T> list) {
        if (list != null && list.contains(null)) {
            throw Rejected.badInput("'" + field + "' has an empty entry");
        }
        return list == null ? List.of() : list;
    }

    private static @Nullable TokenUsage withTotal(@Nullable TokenUsage usage) {
        return usage == null || usage.totalTokens() != null
                ? usage
                : TokenUsage.sum(usage, new TokenUsage(null, null, TokenUsage.spent(usage), null, null, null));
    }
}
