package dev.bridle.api.agui;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.agent.AgentEvent;
import dev.bridle.agent.Command;
import dev.bridle.agent.Event;
import dev.bridle.agent.RunStop;
import dev.bridle.agent.Stored;
import dev.bridle.schema.Block;
import dev.bridle.schema.Failure;
import dev.bridle.schema.Json;
import dev.bridle.schema.StopReason;
import dev.bridle.tool.Decision;
import dev.bridle.tool.internal.WaitingTool;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Orders of events that are hard to bring about in a live server. {@code AguiIT} has the real client. */
class RunViewTest {
    private static final AgentEvent READY = new AgentEvent.Ready(0);
    private static final Event PROMPT = new Event.UserMessage("m1", "Hi", null);
    private static final Event END = new Event.RunEnd(RunStop.FINAL_ANSWER, "Hello", null, null, null, null);
    private static final Event TWO_CALLS =
            reply(Block.toolCall("a", "bash", Json.object()), Block.toolCall("b", "bash", Json.object()));

    @Test
    void theStoredReplyBringsWhatTheDeltasMissed() {
        List<JsonNode> events = view(
                null,
                PROMPT,
                READY,
                new AgentEvent.TextDelta("He", 0),
                new AgentEvent.TextDelta("Hel", 0),
                new AgentEvent.TextDelta("o", 4),
                reply(Block.text("Hello")),
                END);
        assertThat(Json.tree(events).findValuesAsText("delta")).containsExactly("He", "l", "lo");
    }

    @Test
    void anEarlierRunIsNotShown() {
        List<JsonNode> events = view(
                null,
                new Event.UserMessage("m0", "Before", null),
                new Event.PromptQueued("m1", "Hi", null, null),
                READY,
                new AgentEvent.TextDelta("Old", 0),
                reply(Block.text("Old")),
                END,
                PROMPT,
                reply(Block.text("New")),
                END);
        assertThat(Json.tree(events).findValuesAsText("delta")).containsExactly("New");
    }

    @Test
    void interruptsWhereTheRunWaitsAndResumesFromThere() {
        Object[] untilAsk = {PROMPT, TWO_CALLS, decision("a", Decision.ALLOW), decision("b", Decision.ASK), result("a")
        };
        List<JsonNode> first = view(null, untilAsk, READY);
        assertThat(last(first).at("/outcome/interrupts/0/id").asText()).isEqualTo("b");
        assertThat(Json.tree(first).findValuesAsText("messageId")).containsExactly("result-a");

        List<JsonNode> second = view("b", untilAsk, decision("b", Decision.DENY), READY, result("b"), END);
        assertThat(Json.tree(second).findValuesAsText("messageId")).containsExactly("result-b");
        assertThat(last(second).at("/outcome/type").asText()).isEqualTo("success");
    }

    @Test
    void anAskThatWasAnsweredElsewhereInterruptsNothing() {
        List<JsonNode> events =
                view(null, PROMPT, TWO_CALLS, decision("a", Decision.ASK), decision("a", Decision.ALLOW), READY, END);
        assertThat(last(events).at("/outcome/type").asText()).isEqualTo("success");
    }

    @Test
    void endsWhenThereIsNothingToWaitFor() {
        assertThat(last(view("unknown", PROMPT, END, READY)).path("code").asText())
                .isEqualTo("NOT_WAITING");
        assertThat(last(view(null, TWO_CALLS, decision("a", Decision.ASK), READY))
                        .path("code")
                        .asText())
                .isEqualTo("APPROVAL_PENDING");
        assertThat(last(view(null, new Event.Withdrawn(List.of("m1"), false)))
                        .at("/outcome/type")
                        .asText())
                .isEqualTo("cancelled");
    }

    @Test
    void aToolsQuestionIsAnInterruptWhoseAnswerIsItsResult() {
        JsonNode form = Json.parse("{\"message\": \"Why?\", \"requestedSchema\": {\"type\": \"object\"}}");
        Event question = new Event.ToolWaiting("a", "bash", form, WaitingTool.Kind.CLIENT, null, null, "state", null);

        JsonNode interrupt =
                last(view(null, PROMPT, TWO_CALLS, question, READY)).at("/outcome/interrupts/0");

        assertThat(interrupt.path("message").asText()).isEqualTo("Why?");
        assertThat(interrupt.path("responseSchema")).isEqualTo(form.path("requestedSchema"));
        String id = interrupt.path("id").asText();
        assertThat(new RunAgentInput.Resume(id, "resolved", Json.object().put("why", "Fixed")).toCommand())
                .isEqualTo(new Command.ToolResult("a", "{\"why\":\"Fixed\"}", false, null));
        Event answer = new Event.ToolAnswered("a", "{}", true);
        assertThat(last(view(id, PROMPT, TWO_CALLS, question, answer, READY, result("a"), END))
                        .at("/outcome/type")
                        .asText())
                .isEqualTo("success");
    }

    @Test
    void aRetryTakesItsDeltasBack() {
        List<JsonNode> events = view(
                null,
                PROMPT,
                READY,
                new AgentEvent.TextDelta("Void", 0),
                new Event.ModelRetry("m", new Failure("MODEL_OVERLOADED", "Busy.")));
        assertThat(last(events).path("type").asText()).isEqualTo("MESSAGES_SNAPSHOT");
        assertThat(last(events).findValuesAsText("id")).containsExactly("m1");
    }

    /** What a client gets that sends the message m1, or denies the given call. */
    private static List<JsonNode> view(String denied, Object... log) {
        List<RunAgentInput.Resume> resume =
                denied == null ? null : List.of(new RunAgentInput.Resume(denied, "cancelled", null));
        JsonNode message = Json.tree(Map.of("id", "m1", "role", "user", "content", "Hi"));
        RunView view = new RunView(
                new RunAgentInput("thread", "run", List.of(message), resume, null),
                new ThreadSessions.Submitted("session", null, List.of()));
        List<JsonNode> events = new ArrayList<>(view.start());
        feed(view, log, events);
        return events;
    }

    private static void feed(RunView view, Object[] log, List<JsonNode> events) {
        for (Object item : log) {
            if (item instanceof Object[] part) {
                feed(view, part, events);
            } else {
                events.addAll(view.accept(
                        item instanceof Event event ? new Stored(1, Instant.EPOCH, "run", event) : (AgentEvent) item));
            }
        }
    }

    private static JsonNode last(List<JsonNode> events) {
        return events.get(events.size() - 1);
    }

    private static Event reply(Block... content) {
        return new Event.AssistantMessage(List.of(content), StopReason.END, "m", null, null, null, null, null);
    }

    private static Event decision(String callId, Decision decision) {
        return new Event.PermissionDecision(callId, "bash", Json.object(), decision, "default", null, null, null);
    }

    private static Event result(String callId) {
        return new Event.ToolResult(callId, "bash", "done", null, false, null, null);
    }
}
