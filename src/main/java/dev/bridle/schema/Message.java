package dev.bridle.schema;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One message of a conversation. A tool's result names the call that it answers in {@code toolCallId}. */
public record Message(
        Role role,
        List<Block> content,
        @Nullable String toolCallId,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean isError) {

    public Message {
        Objects.requireNonNull(role, "a message needs 'role'");
        if (role == Role.TOOL && toolCallId == null) {
            throw new IllegalArgumentException("a tool message needs 'toolCallId'");
        }
        content = List.copyOf(content);
    }

    /** In JSON, {@code content} is a string or a list of blocks. */
    @JsonCreator
    static Message fromJson(
            @JsonProperty("role") Role role,
            @JsonProperty("content") @Nullable JsonNode content,
            @JsonProperty("toolCallId") @Nullable String toolCallId,
            @JsonProperty("isError") boolean isError) {
        if (content == null || !(content.isTextual() || content.isArray())) {
            throw new IllegalArgumentException("a message needs 'content': a string or a list of blocks");
        }
        List<Block> blocks = content.isTextual()
                ? List.of(Block.text(content.textValue()))
                : List.of(Json.convert(content, Block[].class));
        return new Message(role, blocks, toolCallId, isError);
    }

    public static Message system(String text) {
        return new Message(Role.SYSTEM, List.of(Block.text(text)), null, false);
    }

    public static Message user(String text) {
        return user(List.of(Block.text(text)));
    }

    public static Message user(List<Block> content) {
        return new Message(Role.USER, content, null, false);
    }

    public static Message assistant(String text) {
        return assistant(List.of(Block.text(text)));
    }

    public static Message assistant(List<Block> content) {
        return new Message(Role.ASSISTANT, content, null, false);
    }

    public static Message toolResult(String callId, String text) {
        return toolResult(callId, List.of(Block.text(text)), false);
    }

    public static Message toolResult(String callId, List<Block> content, boolean isError) {
        return new Message(Role.TOOL, content, callId, isError);
    }

    public String text() {
        return Block.textOf(content);
    }

    public List<Block.ToolCall> toolCalls() {
        return Block.only(Block.ToolCall.class, content);
    }
}
