package dev.bridle.eval.report;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.bridle.agent.Event;
import dev.bridle.agent.RunStop;
import java.util.List;
import java.util.Locale;

/** A stage that a run may pass through. */
public enum Phase {
    CONTEXT_BUILT,
    MODEL_REQUEST,
    MODEL_RESPONSE,
    PERMISSION_DECISION,
    TOOL_START,
    /** Another name for {@link #TOOL_START}. */
    TOOL_CALL,
    TOOL_RESULT,
    TOOL_ERROR,
    RETRIEVE,
    COMPACTION,
    FINAL_ANSWER;

    @JsonValue
    public String wireName() {
        return name().toLowerCase(Locale.ROOT);
    }

    static List<Phase> shownBy(Event event) {
        if (event instanceof Event.ContextBuilt) {
            return List.of(CONTEXT_BUILT);
        }
        if (event instanceof Event.ModelRetry) {
            return List.of(MODEL_REQUEST);
        }
        if (event instanceof Event.AssistantMessage reply) {
            return reply.error() == null ? List.of(MODEL_REQUEST, MODEL_RESPONSE) : List.of(MODEL_REQUEST);
        }
        if (event instanceof Event.PermissionDecision) {
            return List.of(PERMISSION_DECISION);
        }
        if (event instanceof Event.ToolStart) {
            return List.of(TOOL_START, TOOL_CALL);
        }
        if (event instanceof Event.ToolResult result) {
            if (result.isError()) {
                return List.of(TOOL_RESULT, TOOL_ERROR);
            }
            return result.passages() == null ? List.of(TOOL_RESULT) : List.of(TOOL_RESULT, RETRIEVE);
        }
        if (event instanceof Event.Compaction) {
            return List.of(COMPACTION);
        }
        return event instanceof Event.RunEnd end && end.stopReason() == RunStop.FINAL_ANSWER
                ? List.of(FINAL_ANSWER)
                : List.of();
    }
}
