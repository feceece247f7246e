package dev.bridle.cli.terminal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.agent.Event;
import dev.bridle.agent.internal.EventKind;
import dev.bridle.cli.internal.display.Output;
import dev.bridle.cli.internal.display.Printable;
import dev.bridle.cli.internal.display.Style;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/** Shows everything but what the user and the model say. */
final class ProgressView {
    private static final int RESULT_LINES = 5;
    private static final int WIDTH = 120;

    private final Output out;
    private final IntSupplier width;
    private final Set<String> announcedCalls = new HashSet<>();
    private String lastAnnounced = "";

    ProgressView(Output out) {
        this(out, () -> WIDTH);
    }

    /** {@code width} is how much of a call or of a result's line is shown. */
    ProgressView(Output out, IntSupplier width) {
        this.width = width;
        this.out = out;
    }

    void show(Event event) {
        switch (EventKind.of(event)) {
            case TOOL_START -> showStart((Event.ToolStart) event);
            case TOOL_RESULT -> showResult((Event.ToolResult) event);
            case MODEL_RETRY -> showRetry((Event.ModelRetry) event);
            case COMPACTION -> showCompaction((Event.Compaction) event);
            case RUN_END -> showStop((Event.RunEnd) event);
            case PROMPT_QUEUED,
                    STEER_QUEUED,
                    WITHDRAWN,
                    CANCEL_REQUESTED,
                    RUN_START,
                    CONTEXT_BUILT,
                    USER_MESSAGE,
                    SESSION_CONFIGURED,
                    MESSAGES_ADDED,
                    DELEGATED,
                    RETRY_QUEUED,
                    COMPACT_QUEUED,
                    TOOL_WAITING,
                    TOOL_ANSWERED,
                    NOTICE,
                    ASSISTANT_MESSAGE,
                    PERMISSION_DECISION -> {}
        }
    }

    void show(Inbox.SubagentEvent seen) {
        if (seen.event() instanceof Event.ToolStart start) {
            out.note("  ↳ " + Printable.firstLine(seen.agent() + ": " + describe(start), width.getAsInt()));
        }
    }

    static String describe(Event.ToolStart start) {
        JsonNode input = start.input();
        return start.name().equals("delegate")
                ? "delegate " + input.path("agent").asText() + ": "
                        + input.path("task").asText()
                : start.name() + " " + subject(input);
    }

    private void announce(String callId, String call) {
        out.line(Style.TOOL, "● " + Printable.firstLine(call, width.getAsInt()));
        lastAnnounced = callId;
    }

    private void showStart(Event.ToolStart start) {
        announce(start.callId(), describe(start));
        announcedCalls.add(start.callId());
    }

    private void showRetry(Event.ModelRetry retry) {
        out.line(Style.ATTENTION, retry.model() + " failed: " + retry.error().message() + " (trying again)");
    }

    private void showCompaction(Event.Compaction compaction) {
        out.note("Summarised the history, from %d tokens to %d."
                .formatted(compaction.tokensBefore(), compaction.tokensAfter()));
    }

    private void showResult(Event.ToolResult result) {
        // A call that never started, or that ran beside others, has no heading just above its result.
        if (!lastAnnounced.equals(result.callId())) {
            announce(result.callId(), result.name() + (announcedCalls.contains(result.callId()) ? " gave" : ""));
        }
        announcedCalls.remove(result.callId());
        List<String> lines = result.content().lines().toList();
        lines.stream()
                .limit(RESULT_LINES)
                .forEach(line -> out.line(
                        result.isError() ? Style.BAD : Style.FAINT,
                        "  │ " + Printable.firstLine(line, width.getAsInt())));
        if (lines.size() > RESULT_LINES) {
            out.note("  │ … " + (lines.size() - RESULT_LINES) + " more lines");
        }
    }

    private void showStop(Event.RunEnd end) {
        String why =
                switch (end.stopReason()) {
                    case FINAL_ANSWER -> "";
                    case CANCELLED -> "Cancelled.";
                    case MAX_TURNS -> "Stopped: the run reached its limit of turns.";
                    case BUDGET -> "Stopped: the run used up its budget.";
                    case LENGTH -> "Stopped: the reply reached the model's output limit.";
                    case REFUSAL -> "Stopped: the model refused.";
                    case ERROR ->
                        end.error() == null
                                ? "Failed."
                                : "Failed: " + end.error().message() + " ("
                                        + end.error().code() + ")";
                };
        if (!why.isEmpty()) {
            out.line(end.error() == null ? Style.ATTENTION : Style.BAD, why);
        }
    }

    /** The argument that says most about a call. */
    private static String subject(JsonNode input) {
        return Stream.of("command", "pattern", "path", "query", "name")
                .map(input::path)
                .filter(JsonNode::isTextual)
                .map(JsonNode::textValue)
                .findFirst()
                .orElseGet(() -> input.isEmpty() ? "" : input.toString());
    }
}
