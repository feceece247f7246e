package dev.bridle.eval.report;

import dev.bridle.agent.Event;
import dev.bridle.agent.Fingerprint;
import dev.bridle.agent.RunStop;
import dev.bridle.agent.Stored;
import dev.bridle.context.PromptVersion;
import dev.bridle.schema.Block;
import dev.bridle.schema.Failure;
import dev.bridle.schema.Json;
import dev.bridle.schema.StopReason;
import dev.bridle.schema.TokenUsage;
import dev.bridle.tool.Decision;
import dev.bridle.tool.ToolResult.Passage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Writes the events of a run, a second apart. Each reply costs 15 tokens. */
public final class SampleRun {
    private final List<Stored> events = new ArrayList<>();

    public SampleRun(String request) {
        Fingerprint fingerprint = new Fingerprint("mock/a", "p1", "t1", "s1", "c1", "r1", "v1");
        PromptVersion prompt = new PromptVersion("default@1", "default", "p1", Instant.EPOCH);
        add(new Event.RunStart("abc123", "def", true, null, "default", fingerprint, prompt, null, 50));
        add(new Event.ContextBuilt(List.of(new Event.ContextBuilt.Part("prompt", 12, "p1")), "t1", 5, 1000));
        add(new Event.UserMessage("m1", request, null));
    }

    public SampleRun add(Event event) {
        events.add(new Stored(events.size() + 1, Instant.ofEpochSecond(events.size()), "run_1", event));
        return this;
    }

    public SampleRun ran(String tool, String input, String output, boolean isError) {
        Block.ToolCall call = asks(tool, input, Decision.ALLOW);
        add(new Event.ToolStart(call.id(), tool, call.input()));
        return add(new Event.ToolResult(call.id(), tool, output, null, isError, null, null));
    }

    public SampleRun retrieved(String source) {
        Block.ToolCall call = asks("search_notes", "{}", Decision.ALLOW);
        add(new Event.ToolStart(call.id(), call.name(), call.input()));
        List<Passage> passages = List.of(new Passage(source + "#1", source));
        return add(new Event.ToolResult(call.id(), call.name(), "A passage.", null, false, null, passages));
    }

    public SampleRun denied(String tool) {
        Block.ToolCall call = asks(tool, "{}", Decision.DENY);
        return add(new Event.ToolResult(call.id(), tool, "Denied.", null, true, null, null));
    }

    public RunFacts answers(String text, String... citations) {
        reply(StopReason.END, Block.text(text));
        return add(new Event.RunEnd(RunStop.FINAL_ANSWER, text, null, null, null, List.of(citations)))
                .facts();
    }

    public RunFacts fails() {
        return add(new Event.RunEnd(RunStop.ERROR, "", null, null, new Failure("MODEL_TIMEOUT", "Too slow."), null))
                .facts();
    }

    public RunFacts facts() {
        return RunFacts.of(events);
    }

    private Block.ToolCall asks(String tool, String input, Decision decision) {
        Block.ToolCall call = Block.toolCall("call_" + events.size(), tool, Json.parse(input));
        reply(StopReason.TOOL_CALL, Block.text("Looking."), call);
        add(new Event.PermissionDecision(call.id(), tool, call.input(), decision, "a rule", null, null, null));
        return call;
    }

    private void reply(StopReason stop, Block... content) {
        add(new Event.AssistantMessage(List.of(content), stop, "mock/a", TokenUsage.of(10, 5), null, null, null, null));
    }
}
