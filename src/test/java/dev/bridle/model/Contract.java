package dev.bridle.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bridle.schema.Block;
import dev.bridle.schema.Reply;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** What holds of every adapter's events. */
public final class Contract {

    private Contract() {}

    /** Gives the reply that the events end in. */
    public static Reply check(List<ModelEvent> events) {
        ModelEvent last = events.get(events.size() - 1);
        assertThat(events).filteredOn(ModelEvent.Terminal.class::isInstance).containsExactly(last);
        assertThat(events.size() == 1 || events.get(0) instanceof ModelEvent.Start)
                .as("starts with start")
                .isTrue();
        StringBuilder text = new StringBuilder();
        StringBuilder reasoning = new StringBuilder();
        Set<String> open = new HashSet<>();
        List<String> started = new ArrayList<>();
        for (ModelEvent event : events) {
            if (event instanceof ModelEvent.TextDelta delta) {
                assertThat(delta.index()).isEqualTo(text.length());
                text.append(delta.text());
            } else if (event instanceof ModelEvent.ReasoningDelta delta) {
                assertThat(delta.index()).isEqualTo(reasoning.length());
                reasoning.append(delta.text());
            } else if (event instanceof ModelEvent.ToolCallStart call) {
                assertThat(call.id()).isNotBlank().isNotIn(started);
                started.add(call.id());
                open.add(call.id());
            } else if (event instanceof ModelEvent.ToolCallDelta delta) {
                assertThat(open).contains(delta.id());
            } else if (event instanceof ModelEvent.ToolCallDone done) {
                assertThat(open.remove(done.id())).isTrue();
            }
        }
        Reply reply = ((ModelEvent.Terminal) last).reply();
        assertThat(reply.text()).isEqualTo(text.toString());
        assertThat(reasoning(reply)).isEqualTo(reasoning.toString());
        if (last instanceof ModelEvent.Done) {
            assertThat(open).isEmpty();
            assertThat(reply.toolCalls()).extracting(Block.ToolCall::id).isEqualTo(started);
            assertThat(reply.error()).isNull();
        } else {
            assertThat(reply.toolCalls()).isEmpty();
            assertThat(reply.error()).isNotNull();
        }
        return reply;
    }

    public static String reasoning(Reply reply) {
        return Block.only(Block.Reasoning.class, reply.content()).stream()
                .map(Block.Reasoning::text)
                .collect(Collectors.joining());
    }

    /** Each call as its name and its input. */
    public static List<String> calls(Reply reply) {
        return reply.toolCalls().stream()
                .map(call -> call.name() + call.input())
                .toList();
    }
}
