package dev.bridle.api.internal.openai;

import dev.bridle.agent.Event;
import dev.bridle.schema.Block;
import dev.bridle.tool.Decision;
import dev.bridle.tool.internal.WaitingTool;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The calls of a session's last reply that have no result yet, and what each of them waits for. */
final class OpenCalls {
    /** By call id, in the reply's order. */
    private final Map<String, Event> lastEvents = new LinkedHashMap<>();

    void accept(Event event) {
        if (event instanceof Event.AssistantMessage reply) {
            Block.only(Block.ToolCall.class, reply.content()).forEach(call -> lastEvents.put(call.id(), event));
        } else if (event instanceof Event.PermissionDecision decision) {
            lastEvents.put(decision.callId(), event);
        } else if (event instanceof Event.ToolStart call) {
            lastEvents.put(call.callId(), event);
        } else if (event instanceof Event.ToolWaiting call) {
            lastEvents.put(call.callId(), event);
        } else if (event instanceof Event.ToolAnswered call) {
            lastEvents.put(call.callId(), event);
        } else if (event instanceof Event.ToolResult result) {
            lastEvents.remove(result.callId());
        }
    }

    /** Calls run in order, so only the first one's ask holds up the run. */
    boolean firstAsks() {
        return lastEvents.values().stream().limit(1).anyMatch(OpenCalls::isAsk);
    }

    boolean anyAsks() {
        return lastEvents.values().stream().anyMatch(OpenCalls::isAsk);
    }

    boolean waitsOnServer(String callId) {
        return isForServer(lastEvents.get(callId));
    }

    boolean anyWaitsOnServer() {
        return lastEvents.values().stream().anyMatch(OpenCalls::isForServer);
    }

    /** Whether some calls have started, and all of those wait for the client. */
    boolean waitOnlyForClient() {
        List<Event> started = lastEvents.values().stream()
                .filter(last -> !(last instanceof Event.AssistantMessage || last instanceof Event.PermissionDecision))
                .toList();
        return !started.isEmpty() && started.stream().allMatch(OpenCalls::isForClient);
    }

    List<Block.ToolCall> forClient() {
        return lastEvents.values().stream()
                .filter(OpenCalls::isForClient)
                .map(Event.ToolWaiting.class::cast)
                .map(call -> Block.toolCall(call.callId(), call.name(), call.input()))
                .toList();
    }

    /** A question of one of the server's tools is no call for the client to run. */
    private static boolean isForClient(Event last) {
        return last instanceof Event.ToolWaiting call && call.kind() == WaitingTool.Kind.CLIENT && call.state() == null;
    }

    /** For a sub-agent, or for the answer to a tool's question. */
    private static boolean isForServer(@Nullable Event last) {
        return last instanceof Event.ToolWaiting && !isForClient(last);
    }

    private static boolean isAsk(Event last) {
        return last instanceof Event.PermissionDecision decision && decision.decision() == Decision.ASK;
    }
}
