package dev.bridle.cli.terminal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.bridle.agent.AgentEvent;
import dev.bridle.agent.Event;
import dev.bridle.cli.internal.display.Lines;
import dev.bridle.cli.internal.display.MarkdownStream;
import dev.bridle.cli.internal.display.Output;
import dev.bridle.cli.internal.display.Printable;
import dev.bridle.cli.internal.display.Style;
import dev.bridle.schema.Block;
import dev.bridle.tool.Decision;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntSupplier;

/** Shows a session's events in the editor: as finished lines, and as lines that still change. */
final class LiveView implements Output {
    private static final String TASKS_TOOL = "update_tasks";
    private static final int TAIL_LINES = 3;
    private static final int TAIL_CHARS = 2_000;
    private static final int TASKS_IN_VIEW = 6;
    private static final int EDIT_LINES = 20;

    private final IntSupplier width;
    private final ProgressView progress;
    private final StreamedText replyText = new StreamedText();
    private final StreamedText reasoning = new StreamedText();

    /** A call goes to the scrollback together with its result, since several may run at once. */
    private final Map<String, Event.ToolStart> running = new LinkedHashMap<>();

    private final Map<String, String> queued = new LinkedHashMap<>();

    /** The inputs of edits whose change the user has not been shown in an approval. */
    private final Map<String, JsonNode> unseenEdits = new HashMap<>();

    private Lines finished = new Lines();
    private MarkdownStream reply = new MarkdownStream();
    private boolean afterGap;

    /** The end of the model's reasoning or of a running tool's output. */
    private String tail = "";

    private String doing = "Working";
    private JsonNode tasks = MissingNode.getInstance();

    LiveView(IntSupplier width) {
        this.width = width;
        this.progress = new ProgressView(this, () -> width.getAsInt() - 6);
    }

    @Override
    public void line(Style style, String text) {
        finished.line(style, text);
        afterGap = text.isEmpty();
    }

    void add(Lines lines) {
        finished.add(lines);
    }

    /** An empty line, unless one has just been added. */
    void gap() {
        if (!afterGap) {
            note("");
        }
    }

    void show(AgentEvent.Live event) {
        if (event instanceof AgentEvent.TextDelta delta) {
            showText(delta.text(), delta.index());
        } else if (event instanceof AgentEvent.ReasoningDelta delta) {
            addToTail(reasoning.take(delta.text(), delta.index()));
            doing = "Thinking";
        } else if (event instanceof AgentEvent.ToolCallStart call) {
            doing = "Preparing " + call.name();
        } else if (event instanceof AgentEvent.ToolOutput output) {
            addToTail(output.text());
        } else if (event instanceof AgentEvent.Problem problem) {
            line(Style.BAD, problem.message());
        }
    }

    void show(Event event) {
        if (event instanceof Event.Queued message && !message.text().isEmpty()) {
            queued.put(message.id(), message.text());
        } else if (event instanceof Event.Withdrawn withdrawn) {
            withdrawn.ids().forEach(queued::remove);
        } else if (event instanceof Event.UserMessage message) {
            queued.remove(message.id());
            gap();
            line(Style.BOLD, "> " + message.text().replace("\n", "\n  "));
        } else if (event instanceof Event.RunStart start && start.compactId() != null) {
            doing = "Summarising";
        } else if (event instanceof Event.AssistantMessage message) {
            showText(Block.textOf(message.content()), 0);
            endReply();
        } else if (event instanceof Event.PermissionDecision decision) {
            if (decision.name().equals("edit_file") && decision.decision() == Decision.ALLOW && decision.by() == null) {
                unseenEdits.put(decision.callId(), decision.input());
            }
        } else if (event instanceof Event.ToolStart start && start.name().equals(TASKS_TOOL)) {
            tasks = start.input().path("tasks");
        } else if (event instanceof Event.ToolStart start) {
            running.put(start.callId(), start);
        } else if (event instanceof Event.ToolResult result) {
            showResult(result);
        } else {
            if (event instanceof Event.ModelRetry || event instanceof Event.RunEnd) {
                endReply();
            }
            progress.show(event);
        }
        if (event instanceof Event.RunEnd && !tasks.isEmpty()) {
            gap();
            tasks.forEach(task -> showTask(task, this));
            tasks = MissingNode.getInstance();
        }
    }

    /** What is under way, in about {@code height} lines. Some of the reply may become finished by this. */
    Lines changing(int height, List<String> subagents) {
        Lines below = new Lines();
        running.values().stream()
                .filter(call -> !call.name().equals(Question.ASK_USER.name()))
                .forEach(call -> below.line(Style.TOOL, "● " + fitted(ProgressView.describe(call))));
        List<String> lines = tail.lines().toList();
        lines.stream().skip(Math.max(0, lines.size() - TAIL_LINES)).forEach(line -> below.note("  │ " + endOf(line)));
        subagents.forEach(line -> below.line(Style.TOOL, "  ↳ " + fitted(line)));
        long done = tasks.valueStream()
                .takeWhile(task -> task.path("status").asText().equals("done"))
                .count();
        tasks.valueStream()
                .skip(Math.max(0, Math.min(done - 1, tasks.size() - TASKS_IN_VIEW)))
                .limit(TASKS_IN_VIEW)
                .forEach(task -> showTask(task, below));
        queued.values().forEach(text -> below.note("Queued: " + fitted(text)));
        Lines all = reply.advance(finished, width.getAsInt(), Math.max(3, height - below.height(width.getAsInt())));
        all.add(below);
        return all;
    }

    /** Gives each line once. */
    Lines takeFinished() {
        Lines lines = finished;
        finished = new Lines();
        return lines;
    }

    String doing() {
        return doing;
    }

    private void showText(String piece, int index) {
        if (replyText.isEmpty() && !piece.isEmpty()) {
            gap();
            afterGap = false;
        }
        reply.append(replyText.take(piece, index));
        tail = "";
        doing = "Working";
    }

    private void endReply() {
        reply.end(finished, width.getAsInt());
        reply = new MarkdownStream();
        replyText.reset();
        reasoning.reset();
        tail = "";
        doing = "Working";
    }

    private void showResult(Event.ToolResult result) {
        tail = "";
        Event.ToolStart start = running.remove(result.callId());
        JsonNode edit = unseenEdits.remove(result.callId());
        boolean isShownElsewhere =
                result.name().equals(TASKS_TOOL) || result.name().equals(Question.ASK_USER.name());
        if (result.isError() || !isShownElsewhere) {
            gap();
            Optional.ofNullable(start).ifPresent(progress::show);
            progress.show(result);
        }
        if (edit != null && !result.isError()) {
            List<Map.Entry<Style, String>> lines = new ArrayList<>();
            Approval.showEdits((style, text) -> lines.add(Map.entry(style, text)), edit);
            lines.stream().limit(EDIT_LINES).forEach(line -> line(line.getKey(), line.getValue()));
            if (lines.size() > EDIT_LINES) {
                note("  … /diff shows the rest");
            }
        }
    }

    private void showTask(JsonNode task, Output out) {
        String text = fitted(task.path("text").asText());
        switch (task.path("status").asText()) {
            case "done" -> out.line(Style.FAINT, "  [x] " + text);
            case "doing" -> out.line(Style.BOLD, "  [>] " + text);
            default -> out.line(Style.PLAIN, "  [ ] " + text);
        }
    }

    private void addToTail(String more) {
        tail += more;
        tail = tail.substring(Math.max(0, tail.length() - TAIL_CHARS));
    }

    private String fitted(String text) {
        return Printable.firstLine(text, width.getAsInt() - 10);
    }

    private String endOf(String line) {
        return line.substring(Math.max(0, line.length() - (width.getAsInt() - 6)));
    }
}
