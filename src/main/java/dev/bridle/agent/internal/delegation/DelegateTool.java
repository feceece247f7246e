package dev.bridle.agent.internal.delegation;

import dev.bridle.agent.Event;
import dev.bridle.agent.RunKit;
import dev.bridle.agent.SessionState;
import dev.bridle.agent.internal.state.RunState;
import dev.bridle.schema.Block;
import dev.bridle.schema.TokenUsage;
import dev.bridle.schema.ToolSpec;
import dev.bridle.tool.internal.WaitingTool;
import io.smallrye.mutiny.Uni;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Hands a task to another agent.
 *
 * @param deny the delegating agent's own deny rules, which hold in the sub-agent too
 * @param kits by agent, for a run without a database, which drives its sub-agents itself
 */
public record DelegateTool(ToolSpec spec, String deny, Function<String, Uni<RunKit>> kits) implements WaitingTool {
    public static final String NAME = "delegate";

    /** How many levels of sub-agents there may be. */
    public static final int MAX_DEPTH = 3;

    /** How many of one turn's sub-agents work at once. */
    public static final int MAX_AT_ONCE = 8;

    /** A longer string is stored apart from its event, which the parent's commit cannot do for the child. */
    private static final int MAX_TASK_CHARS = 50_000;

    /** The schema lacks this limit, since some servers build a grammar that counts characters one by one. */
    public Optional<String> fault(Block.ToolCall call) {
        return call.inputOrEmpty().path("task").asText().length() > MAX_TASK_CHARS
                ? Optional.of("The task is longer than " + MAX_TASK_CHARS + " characters. Put the details in a file.")
                : Optional.empty();
    }

    @Override
    public Kind kind() {
        return Kind.AGENT;
    }

    /** What a sub-agent of the open run takes over. */
    public Event.Inheritance inheritance(SessionState state, @Nullable String traceparent) {
        Event.Inheritance above = state.inherits();
        RunState run = state.openRun();
        return new Event.Inheritance(
                above.depth() + 1,
                Stream.concat(above.deny().stream(), Stream.of(deny))
                        .filter(rules -> !rules.isBlank())
                        .distinct()
                        .toList(),
                above.tokens() + TokenUsage.spent(run.usage()),
                above.cost() + Objects.requireNonNullElse(run.cost(), 0.0),
                traceparent);
    }
}
