package dev.bridle.agent.internal;

import dev.bridle.agent.RunKit;
import dev.bridle.agent.internal.delegation.Subagents;
import dev.bridle.config.internal.BuiltinToolSettings;
import dev.bridle.context.AgentProfile;
import dev.bridle.context.Briefing;
import dev.bridle.schema.ToolSpec;
import dev.bridle.tool.Toolbox;
import dev.bridle.tool.internal.AgentRules;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.Function;

/** Turns an agent's own tools into the toolbox of a run, whether the run is live or replayed. */
@Singleton
public final class ToolOffer {
    private final AgentRules rules;
    private final Subagents subagents;
    private final int fullFromWindowTokens;

    ToolOffer(AgentRules rules, Subagents subagents, BuiltinToolSettings settings) {
        this.rules = rules;
        this.subagents = subagents;
        this.fullFromWindowTokens = settings.fullFromWindowTokens();
    }

    /** A model's window stands for its ability. */
    public boolean isSmallModel(int windowTokens) {
        return windowTokens < fullFromWindowTokens;
    }

    /** For a log that does not say whether its model was small: it was, unless it was shown some tool in full. */
    public boolean wasSmallModel(AgentProfile agent, Toolbox own, List<ToolSpec> shown) {
        List<ToolSpec> brief = abridged(agent, own).specs();
        return fullFromWindowTokens > 0
                && own.specs().stream().noneMatch(spec -> shown.contains(spec) && !brief.contains(spec));
    }

    /**
     * Adds {@code delegate} and the agent's rules, and hides the tools that have nothing to work on.
     *
     * @param childKits by agent, for the sub-agents of a run without a database
     */
    public Toolbox of(
            AgentProfile agent,
            Toolbox own,
            Briefing briefing,
            boolean smallModel,
            Function<String, Uni<RunKit>> childKits) {
        Toolbox full = rules.join(agent.name(), subagents.offer(agent.name(), own, childKits));
        return (smallModel ? abridged(agent, full) : full).withUnlisted(briefing.idleTools(agent));
    }

    private static Toolbox abridged(AgentProfile agent, Toolbox toolbox) {
        List<String> named = agent.tools();
        return toolbox.abridged(
                named == null ? List.of() : named.stream().map(String::strip).toList());
    }
}
