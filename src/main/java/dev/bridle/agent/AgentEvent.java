package dev.bridle.agent;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.schema.Json;
import org.jspecify.annotations.Nullable;

/** What a watcher of a session receives: a {@link Stored} event or a {@link Live} one. */
public sealed interface AgentEvent permits Stored, AgentEvent.Live {

    String toJson();

    /** Shown as it happens, and never stored. */
    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
    @JsonSubTypes({
        @JsonSubTypes.Type(value = Ready.class, name = "ready"),
        @JsonSubTypes.Type(value = TextDelta.class, name = "text_delta"),
        @JsonSubTypes.Type(value = ReasoningDelta.class, name = "reasoning_delta"),
        @JsonSubTypes.Type(value = ToolCallStart.class, name = "tool_call_start"),
        @JsonSubTypes.Type(value = ToolCallDelta.class, name = "tool_call_delta"),
        @JsonSubTypes.Type(value = ToolCallDone.class, name = "tool_call_done"),
        @JsonSubTypes.Type(value = ToolOutput.class, name = "tool_output"),
        @JsonSubTypes.Type(value = Problem.class, name = "error")
    })
    sealed interface Live extends AgentEvent {
        @Override
        default String toJson() {
            return Json.write(this);
        }
    }

    /** The stored events up to {@code seq} have been sent; what follows is new. */
    record Ready(long seq) implements Live {}

    record TextDelta(String text, int index) implements Live {}

    record ReasoningDelta(String text, int index) implements Live {}

    record ToolCallStart(String id, String name) implements Live {}

    record ToolCallDelta(String id, String partialInput) implements Live {}

    record ToolCallDone(String id, @Nullable JsonNode input) implements Live {}

    record ToolOutput(String callId, String text) implements Live {}

    /** A command was refused, or the run cannot go on because its events cannot be stored. */
    record Problem(String code, String message) implements Live {}
}
