package dev.bridle.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bridle.context.AgentProfile;
import dev.bridle.context.Briefing;
import dev.bridle.context.Compactor;
import dev.bridle.context.ContextPart;
import dev.bridle.context.PromptVersion;
import dev.bridle.model.Capabilities;
import dev.bridle.model.ModelAdapter;
import dev.bridle.model.ModelEvent;
import dev.bridle.model.ModelRequest;
import dev.bridle.model.scripted.ScriptedModel;
import dev.bridle.model.scripted.Turn;
import dev.bridle.schema.Block;
import dev.bridle.schema.Json;
import dev.bridle.schema.Message;
import dev.bridle.schema.Role;
import dev.bridle.telemetry.Secrets;
import dev.bridle.tool.Toolbox;
import dev.bridle.tool.Workspace;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Kits for running the loop in tests, and what must hold of any history. */
public final class TestRuns {
    public static final RunLimits LIMITS = new RunLimits(20, null, null, null);

    private TestRuns() {}

    public static Loops loops(Secrets secrets) {
        return new Loops(new Compactor(), secrets, RunTelemetry.none());
    }

    public static RunKit kit(ModelAdapter model, Toolbox tools, RunLimits limits) {
        PromptVersion version = new PromptVersion("default@1", "default", "1", Instant.EPOCH);
        return new RunKit(
                new AgentProfile("default", null, null, false),
                new Briefing(version, List.of(new ContextPart(ContextPart.PROMPT, "Be brief.")), "none", null),
                new Workspace("local", Path.of("."), null),
                model,
                tools,
                "test",
                limits);
    }

    /** Calls given as {@code id:tool}. */
    public static Turn calls(String... calls) {
        return Turn.of(Arrays.stream(calls)
                .map(call -> Block.toolCall(call.split(":", 2)[0], call.split(":", 2)[1], Json.object()))
                .toArray(Block[]::new));
    }

    /** Plays the turn that the history has reached, so that asking again after a crash gives the same one. */
    public static ModelAdapter following(Turn... turns) {
        return model(128_000, request -> {
            long said = request.messages().stream()
                    .filter(message -> message.role() == Role.ASSISTANT)
                    .count();
            return ScriptedModel.of(turns[(int) Math.min(said, turns.length - 1)]).stream(request);
        });
    }

    public static ModelAdapter model(int windowTokens, Function<ModelRequest, Multi<ModelEvent>> answer) {
        return new ModelAdapter() {
            @Override
            public String name() {
                return "test/model";
            }

            @Override
            public Capabilities capabilities() {
                return new Capabilities(true, true, true, windowTokens);
            }

            @Override
            public Multi<ModelEvent> stream(ModelRequest request) {
                return answer.apply(request);
            }
        };
    }

    public static <T> T await(Uni<T> result) {
        return result.await().atMost(Duration.ofSeconds(60));
    }

    public static <T extends Event> List<T> only(Class<T> kind, List<Stored> events) {
        return events.stream()
                .map(Stored::event)
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    public static Event.RunEnd endOf(List<Stored> events) {
        return (Event.RunEnd) events.get(events.size() - 1).event();
    }

    /** What a vendor demands: each call is followed by its one result, in order, and no id repeats. */
    public static void assertValid(List<Message> history) {
        List<String> open = new ArrayList<>();
        for (Message message : history) {
            if (message.role() == Role.TOOL) {
                assertThat(open).startsWith(message.toolCallId());
                open.remove(0);
            } else {
                assertThat(open).isEmpty();
                message.toolCalls().forEach(call -> open.add(call.id()));
            }
        }
        assertThat(open).isEmpty();
        assertThat(history.stream()
                        .flatMap(message -> message.toolCalls().stream())
                        .map(Block.ToolCall::id))
                .doesNotHaveDuplicates();
    }

    /** Also after a trip through JSON, as a restart makes. */
    public static void assertSettled(List<Stored> events) {
        SessionState state = SessionState.of(
                events.stream().map(stored -> Stored.fromJson(stored.toJson())).toList());
        assertThat(state.next()).isEqualTo(Step.IDLE);
        assertValid(state.history());
        assertThat(only(Event.ToolResult.class, events).stream().map(Event.ToolResult::callId))
                .containsExactlyInAnyOrderElementsOf(only(Event.AssistantMessage.class, events).stream()
                        .flatMap(reply -> Block.only(Block.ToolCall.class, reply.content()).stream())
                        .map(Block.ToolCall::id)
                        .toList());
    }
}
