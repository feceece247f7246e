package dev.bridle.api.agui;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.agent.Event;
import dev.bridle.agent.RunStop;
import dev.bridle.schema.Failure;
import dev.bridle.schema.Json;
import java.util.ArrayList;
import java.util.List;

/** Writes the events with which an AG-UI run starts and ends, and holds all of its events until they are sent. */
final class RunEvents {
    private static final String PROTOCOL_VERSION = "1.0";

    private final RunAgentInput input;
    private final List<ObjectNode> outbox = new ArrayList<>();
    private volatile boolean finished;

    RunEvents(RunAgentInput input) {
        this.input = input;
    }

    static boolean isLast(ObjectNode event) {
        String type = event.path("type").asText();
        return type.equals("RUN_FINISHED") || type.equals("RUN_ERROR");
    }

    boolean isFinished() {
        return finished;
    }

    void start(String sessionId, List<String> warnings) {
        ObjectNode metadata = emitForRun("RUN_STARTED")
                .put("protocolVersion", PROTOCOL_VERSION)
                .putObject("metadata")
                .put("sessionId", sessionId);
        if (!warnings.isEmpty()) {
            metadata.set("warnings", Json.tree(warnings));
        }
    }

    /** The protocol counts a run that leaves calls to the front end as a success. */
    void leaveToFrontEnd(List<String> callIds) {
        ArrayNode pending = finish("success").withObjectProperty("outcome").putArray("pendingToolCallIds");
        callIds.forEach(pending::add);
    }

    void cancel() {
        finish("cancelled");
    }

    void interrupt(List<ObjectNode> interrupts) {
        if (!interrupts.isEmpty()) {
            finish("interrupt")
                    .withObjectProperty("outcome")
                    .putArray("interrupts")
                    .addAll(interrupts);
        }
    }

    void end(Event.RunEnd end) {
        if (end.stopReason() == RunStop.ERROR) {
            fail(end.error() == null ? new Failure("INTERNAL", "The run failed.") : end.error());
        } else if (end.stopReason() == RunStop.CANCELLED) {
            cancel();
        } else {
            finish("success").set("result", ((ObjectNode) Json.tree(end)).without("type"));
        }
    }

    void fail(Failure why) {
        finished = true;
        emit("RUN_ERROR").put("code", why.code()).put("message", why.message());
    }

    /** Gives the event back to be filled in. */
    ObjectNode emit(String type) {
        ObjectNode event = Json.object().put("type", type);
        outbox.add(event);
        return event;
    }

    List<ObjectNode> drain() {
        List<ObjectNode> events = List.copyOf(outbox);
        outbox.clear();
        return events;
    }

    private ObjectNode finish(String outcome) {
        finished = true;
        ObjectNode event = emitForRun("RUN_FINISHED");
        event.putObject("outcome").put("type", outcome);
        return event;
    }

    private ObjectNode emitForRun(String type) {
        return emit(type).put("threadId", input.threadId()).put("runId", input.runId());
    }
}
