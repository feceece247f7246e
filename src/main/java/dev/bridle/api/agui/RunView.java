package dev.bridle.api.agui;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.agent.AgentEvent;
import dev.bridle.agent.Command;
import dev.bridle.agent.Event;
import dev.bridle.agent.Stored;
import dev.bridle.schema.Block;
import dev.bridle.schema.Failure;
import dev.bridle.session.RunSummary;
import dev.bridle.session.internal.tables.WaitingCalls;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One AG-UI run, cut from a session's events. It reads the log from its start, stays silent until the request's prompt,
 * interrupt or result, and ends with Bridle's run or where that waits for the front end. So it makes no difference how
 * much had happened before the request came, and a request that is sent again gets the same answer.
 */
final class RunView {
    private final RunAgentInput input;
    private final ThreadSessions.Submitted submitted;
    private final Set<String> anchors = new HashSet<>();
    private final @Nullable String promptId;
    private final List<JsonNode> before;
    private final MessageEvents messages;
    private final ThreadLog log = new ThreadLog();
    private final RunEvents events;
    private final Set<String> stateCallsTaken = new HashSet<>();

    /** A front end runs each of its calls that it is shown, so those, and the calls behind them, wait for their turn. */
    private final Map<String, Block.ToolCall> heldBack = new LinkedHashMap<>();

    private String heldReplyId = "";
    private volatile boolean showing;
    private volatile boolean caughtUp;

    RunView(RunAgentInput input, ThreadSessions.Submitted submitted) {
        this.input = input;
        this.submitted = submitted;
        input.answers().forEach(answer -> anchors.add(answer.interrupt().anchor()));
        if (submitted.resultFor() != null) {
            anchors.add(submitted.resultFor());
        }
        promptId = anchors.isEmpty() ? input.prompt().id() : null;
        before =
                input.resumes() ? input.messages() : anchors.isEmpty() ? input.throughPrompt() : input.throughResults();
        events = new RunEvents(input);
        messages = new MessageEvents(before, events::emit);
    }

    List<ObjectNode> start() {
        events.start(submitted.sessionId(), submitted.warnings());
        if (before.size() < input.messages().size()) {
            // The client has part of this answer already, and is about to get all of it.
            messages.snapshot();
        }
        return events.drain();
    }

    List<ObjectNode> accept(AgentEvent event) {
        if (events.isFinished()) {
            return List.of();
        }
        if (event instanceof Stored stored) {
            release(stored.event());
            if (showing) {
                show(stored.event());
            }
            follow(stored);
        } else if (event instanceof AgentEvent.Ready) {
            catchUp();
        } else if (showing && event instanceof AgentEvent.TextDelta delta) {
            messages.text(log.replyId(), delta.text(), delta.index());
        } else if (showing && event instanceof AgentEvent.ReasoningDelta delta) {
            messages.reasoning(log.replyId(), delta.text(), delta.index());
        }
        blocking().ifPresent(this::handOver);
        return events.drain();
    }

    /** The results that the route itself owes, each given once. */
    List<Command> takeStateResults() {
        return blocking().stream()
                .flatMap(first -> log.waitingForClient().stream())
                .filter(call -> log.changesState(call) && stateCallsTaken.add(call.block.id()))
                .<Command>map(call -> new Command.ToolResult(call.block.id(), "The state is changed.", false, null))
                .toList();
    }

    /** The run's id while it waits for a sub-agent, whose asks are in no event of this session. */
    Optional<String> delegatingRun() {
        return blocking().filter(ThreadLog.Call::waitsForAgent).map(call -> log.runId());
    }

    List<ObjectNode> acceptWaits(List<RunSummary.Wait> waits) {
        blocking()
                .ifPresent(call -> events.interrupt(waits.stream()
                        .filter(wait -> !wait.sessionId().equals(submitted.sessionId()) && !isApproved(wait))
                        .map(wait -> Interrupt.of(call.block.id(), wait))
                        .toList()));
        return events.drain();
    }

    /** The command that stops the request's work, unless the view has ended. */
    Optional<Command> cancellation() {
        if (events.isFinished()) {
            return Optional.empty();
        }
        return Optional.of(
                caughtUp && !showing && promptId != null ? new Command.Withdraw(promptId) : new Command.Cancel());
    }

    /** Ends the view early. Bridle's run goes on. */
    List<ObjectNode> abort(Failure why) {
        if (!events.isFinished()) {
            events.fail(why);
        }
        return events.drain();
    }

    /** Whether its text can reach the client. What the user has said never does. */
    static boolean shows(Stored stored) {
        Event event = stored.event();
        return event instanceof Event.AssistantMessage
                || event instanceof Event.PermissionDecision
                || event instanceof Event.ToolWaiting
                || event instanceof Event.ToolResult
                || event instanceof Event.RunEnd;
    }

    private Optional<ThreadLog.Call> blocking() {
        return showing && caughtUp && !events.isFinished() ? log.blocking() : Optional.empty();
    }

    private void release(Event event) {
        if (event instanceof Event.ToolStart start) {
            release(start.callId());
        } else if (event instanceof Event.ToolResult result) {
            release(result.callId());
        }
    }

    private void release(String callId) {
        Block.ToolCall call = heldBack.remove(callId);
        if (call != null && showing) {
            messages.call(heldReplyId, call);
        }
    }

    private void show(Event event) {
        if (event instanceof Event.AssistantMessage reply) {
            messages.reply(log.replyId(), reply);
        } else if (event instanceof Event.ModelRetry) {
            messages.voidReply();
        } else if (event instanceof Event.ToolResult result && !messages.holdsResultOf(result.callId())) {
            log.call(result.callId())
                    .filter(call -> log.changesState(call) && !result.isError())
                    .map(call -> call.waiting)
                    .ifPresent(call -> events.emit("STATE_DELTA").set("delta", FrontEnd.patchOf(call.input())));
            messages.result(result);
        } else if (event instanceof Event.RunEnd end) {
            messages.endReply();
            events.end(end);
        }
    }

    private void follow(Stored stored) {
        Event event = stored.event();
        if (event instanceof Event.AssistantMessage reply) {
            List<Block.ToolCall> calls = Block.only(Block.ToolCall.class, reply.content());
            heldReplyId = log.replyId();
            calls.forEach(call -> heldBack.put(call.id(), call));
            calls.stream().takeWhile(call -> !log.isClientTool(call.name())).forEach(call -> release(call.id()));
        } else if (event instanceof Event.Withdrawn withdrawn
                && withdrawn.ids().stream().anyMatch(id -> id.equals(promptId))) {
            events.cancel();
        }
        if (beginsView(event)) {
            showing = true;
        }
        log.add(stored);
        log.blocking()
                .filter(call -> call.ask != null)
                .map(call -> call.block.id())
                .ifPresent(callId -> {
                    release(callId);
                    if (input.resumes() && anchors.contains(callId)) {
                        showing = true;
                    }
                });
    }

    private boolean beginsView(Event event) {
        return (event instanceof Event.UserMessage message && message.id().equals(promptId))
                || (event instanceof Event.SteerQueued steer && steer.id().equals(promptId))
                || (event instanceof Event.ToolWaiting waiting && anchors.contains(waiting.callId()))
                || (event instanceof Event.PermissionDecision answer
                        && anchors.contains(answer.callId())
                        && log.call(answer.callId()).map(call -> call.ask).isPresent());
    }

    private void catchUp() {
        caughtUp = true;
        if (!showing && !log.hasMessage(promptId)) {
            events.fail(log.blocking()
                    .filter(call -> !call.waitsForClient())
                    .map(call -> new Failure("APPROVAL_PENDING", describeWait(call)))
                    .orElse(new Failure("NOT_WAITING", "This thread has no such interrupt.")));
        }
    }

    private static String describeWait(ThreadLog.Call call) {
        return call.interrupt()
                .map(open -> "This thread waits for the interrupt '"
                        + open.path("id").asText() + "'. Answer it in 'resume'.")
                .orElse("This thread waits for a sub-agent. Answer its interrupt, or send the last request again.");
    }

    private void handOver(ThreadLog.Call first) {
        List<ThreadLog.Call> pending = log.waitingForClient();
        if (!first.waitsForClient()) {
            events.interrupt(first.interrupt().stream().toList());
        } else if (pending.stream().noneMatch(log::changesState)) {
            events.leaveToFrontEnd(pending.stream().map(call -> call.block.id()).toList());
        }
    }

    /** The list of waits may lag behind the answer that this request has just given. */
    private boolean isApproved(RunSummary.Wait wait) {
        return wait.kind().equals(WaitingCalls.APPROVAL)
                && input.answers().stream()
                        .map(RunAgentInput.Resume::interrupt)
                        .anyMatch(answered -> wait.sessionId().equals(answered.childId())
                                && wait.callId().equals(answered.callId()));
    }
}
