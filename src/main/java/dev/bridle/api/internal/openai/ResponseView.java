package dev.bridle.api.internal.openai;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.agent.AgentEvent;
import dev.bridle.agent.AgentLoop;
import dev.bridle.agent.Event;
import dev.bridle.agent.RunStop;
import dev.bridle.agent.SessionOptions;
import dev.bridle.agent.Stored;
import dev.bridle.api.Refusal;
import dev.bridle.schema.Block;
import dev.bridle.schema.Failure;
import dev.bridle.schema.Json;
import dev.bridle.schema.StopReason;
import dev.bridle.schema.TokenUsage;
import dev.bridle.session.RunSummary;
import dev.bridle.session.internal.runs.LogPlace;
import dev.bridle.session.internal.tables.WaitingCalls;
import dev.bridle.tool.Excerpt;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One response, folded from its session's events. It is what follows the place where its request was committed, until the run
 * ends, waits for the client's functions, or waits for a person.
 */
final class ResponseView {
    private static final int SHOWN_INPUT = 500;
    private static final Failure RESTARTED = new Failure(
            "REPLY_RESTARTED",
            "The model failed in mid-reply, and its next attempt says something else."
                    + " Send the request again for that answer.");

    enum Outcome {
        IN_PROGRESS,
        ANSWERED,
        CALLS,
        /** For a person. The run goes on once they answer, and so does a later view of this response. */
        WAITING,
        /** At a limit, or with a refusal. */
        STOPPED,
        CANCELLED,
        FAILED
    }

    private final LogPlace start;
    private final String agent;
    private final ResponseText text = new ResponseText();
    private final OpenCalls openCalls = new OpenCalls();
    private final boolean requiresSources;
    private SessionOptions options = SessionOptions.NONE;
    private Outcome outcome = Outcome.IN_PROGRESS;
    private Instant createdAt = Instant.EPOCH;
    private Instant lastTime = Instant.EPOCH;
    private long lastSeq;
    private @Nullable String runId;
    private @Nullable String queuedId;
    private @Nullable TokenUsage usage;
    private @Nullable RunStop stop;
    private @Nullable Refusal failure;
    private List<RunSummary.Wait> waits = List.of();
    private boolean runIsOpen;
    private boolean typed;
    private boolean hasMessage;
    private boolean interrupted;
    private boolean cancelling;
    private boolean caughtUp;

    ResponseView(LogPlace start, String agent, boolean requiresSources) {
        this.start = start;
        this.agent = agent;
        this.requiresSources = requiresSources;
    }

    void accept(Stored stored) {
        createdAt = hasBegun() ? createdAt : stored.time();
        lastTime = stored.time();
        lastSeq = stored.seq();
        Event event = stored.event();
        boolean endsServerWait = event instanceof Event.ToolResult result && openCalls.waitsOnServer(result.callId());
        openCalls.accept(event);
        followSession(stored);
        if (!hasBegun()) {
            return;
        }
        show(event);
        // The client's own results come one by one, and the calls after the first still wait until they do.
        boolean mayRest = event instanceof Event.ToolWaiting || event instanceof Event.Queued || endsServerWait;
        if (mayRest && !isOver() && !cancelling && openCalls.waitOnlyForClient()) {
            outcome = Outcome.CALLS;
        }
    }

    void accept(AgentEvent.TextDelta delta) {
        if (hasBegun() && showsReplies()) {
            check(text.add(delta.text(), delta.index()));
        }
    }

    void catchUp() {
        caughtUp = true;
    }

    /** Whether the run may wait for a person now. Only its row tells, since a sub-agent may be the one that asks. */
    boolean mayWaitForPerson() {
        return caughtUp && !isOver() && !cancelling && (openCalls.firstAsks() || openCalls.anyWaitsOnServer());
    }

    /** Ends the response with a notice, if any of these calls waits for a person. */
    void pauseFor(List<RunSummary.Wait> all) {
        waits = all.stream()
                .filter(wait -> wait.kind().equals(WaitingCalls.APPROVAL)
                        || !wait.sessionId().equals(start.sessionId())
                        || openCalls.waitsOnServer(wait.callId()))
                .toList();
        if (!waits.isEmpty()) {
            outcome = Outcome.WAITING;
            text.complete(waits.stream().map(ResponseView::noticeOf).collect(Collectors.joining("\n\n"))
                    + "\n\nThe run waits until then. Send another message afterwards to hear how it went.");
        }
    }

    void fail(Refusal why) {
        outcome = Outcome.FAILED;
        failure = why;
    }

    LogPlace start() {
        return start;
    }

    /** Where a follow-up goes. */
    LogPlace end() {
        return new LogPlace(start.sessionId(), lastSeq);
    }

    String agent() {
        return agent;
    }

    SessionOptions options() {
        return options;
    }

    Outcome outcome() {
        return outcome;
    }

    boolean hasBegun() {
        return lastSeq > start.seq();
    }

    boolean isOver() {
        return outcome != Outcome.IN_PROGRESS;
    }

    /** Whether its run failed or was cancelled. */
    boolean brokeOff() {
        return stop == RunStop.ERROR || stop == RunStop.CANCELLED;
    }

    boolean wasWithdrawn() {
        return outcome == Outcome.CANCELLED && stop == null;
    }

    /** Whether its client may have seen it end earlier, at an ask or a cancel. */
    boolean wasInterrupted() {
        return interrupted;
    }

    boolean isTyped() {
        return typed;
    }

    @Nullable
    String runId() {
        return runId;
    }

    /** The id of its message, while that is queued behind an open run. */
    @Nullable
    String queuedBehindRun() {
        return runIsOpen ? queuedId : null;
    }

    @Nullable
    RunStop stop() {
        return stop;
    }

    @Nullable
    Refusal failure() {
        return failure;
    }

    @Nullable
    TokenUsage usage() {
        return usage;
    }

    Instant createdAt() {
        return createdAt;
    }

    Instant lastTime() {
        return lastTime;
    }

    String text(int from) {
        return text.from(from);
    }

    /** The calls that the client is to run. */
    List<Block.ToolCall> calls() {
        return outcome == Outcome.CALLS ? openCalls.forClient() : List.of();
    }

    /** For a client that goes on to Bridle's own routes. */
    ObjectNode links() {
        return Json.object()
                .put("session_id", start.sessionId())
                .put("run_id", runId)
                .set("waiting_for", Json.tree(waits));
    }

    private void followSession(Stored stored) {
        Event event = stored.event();
        if (event instanceof Event.SessionConfigured configured && stored.seq() <= start.seq() + 1) {
            options = configured.options();
        } else if (event instanceof Event.RunStart run) {
            runId = stored.runId();
            runIsOpen = true;
            typed = run.outputSchema() != null;
        } else if (event instanceof Event.CancelRequested) {
            cancelling = true;
        } else if (event instanceof Event.RunEnd) {
            runIsOpen = false;
            cancelling = false;
        }
    }

    private void show(Event event) {
        interrupted |= cancelling || openCalls.anyAsks() || openCalls.anyWaitsOnServer();
        if (event instanceof Event.Queued message && !hasMessage) {
            hasMessage = true;
            queuedId = message.id();
        } else if ((event instanceof Event.UserMessage message && message.id().equals(queuedId))
                || (event instanceof Event.RunStart run && Objects.equals(run.retryId(), queuedId))) {
            queuedId = null;
        } else if (event instanceof Event.Withdrawn withdrawn
                && withdrawn.ids().stream().anyMatch(id -> id.equals(queuedId))) {
            outcome = Outcome.CANCELLED;
        } else if (event instanceof Event.ModelRetry) {
            text.retry();
        } else if (event instanceof Event.AssistantMessage reply) {
            hasMessage = true;
            usage = TokenUsage.sum(usage, reply.usage());
            boolean fits = !showsReplies() || text.complete(Block.textOf(reply.content()));
            // The run is about to end for a better reason.
            check(fits || reply.stopReason() == StopReason.ERROR || reply.stopReason() == StopReason.CANCELLED);
        } else if (event instanceof Event.Compaction compaction) {
            usage = TokenUsage.sum(usage, compaction.usage());
        } else if (event instanceof Event.ToolResult result) {
            usage = TokenUsage.sum(usage, result.usage());
        } else if (event instanceof Event.RunEnd end && queuedId == null) {
            end(end);
        }
    }

    private void end(Event.RunEnd end) {
        stop = end.stopReason();
        outcome = switch (end.stopReason()) {
            case FINAL_ANSWER -> Outcome.ANSWERED;
            case MAX_TURNS, BUDGET, LENGTH, REFUSAL -> Outcome.STOPPED;
            case CANCELLED -> Outcome.CANCELLED;
            case ERROR -> Outcome.FAILED;
        };
        if (outcome == Outcome.FAILED) {
            failure = OpenAiErrors.ofRun(Objects.requireNonNullElse(end.error(), AgentLoop.INTERNAL));
        } else if (!showsReplies() && outcome != Outcome.CANCELLED) {
            text.complete(end.output() == null ? end.text() : end.output().toString());
        }
    }

    /** An answer that the loop may yet send back or replace is shown only once the run has ended with it. */
    private boolean showsReplies() {
        return !typed && !requiresSources;
    }

    private void check(boolean textFits) {
        if (!textFits) {
            fail(new Refusal(502, RESTARTED));
        }
    }

    /** Indented, the model's input stays text in a front end that shows Markdown. */
    private static String noticeOf(RunSummary.Wait wait) {
        String need = wait.kind().equals(WaitingCalls.APPROVAL)
                ? "This call needs approval, which is given in Bridle's inbox (/#/approvals):"
                : "This tool has a question, which is answered in Bridle's session " + wait.sessionId() + ":";
        String input = wait.input().toString();
        return need + "\n\n    " + wait.name() + " " + Excerpt.head(input, SHOWN_INPUT)
                + (input.length() > SHOWN_INPUT ? "…" : "");
    }
}
