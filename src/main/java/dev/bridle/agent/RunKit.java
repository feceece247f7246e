package dev.bridle.agent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.agent.internal.RunFiles;
import dev.bridle.agent.internal.delegation.DelegateTool;
import dev.bridle.context.AgentProfile;
import dev.bridle.context.Briefing;
import dev.bridle.context.ContextPart;
import dev.bridle.model.ModelAdapter;
import dev.bridle.schema.ToolSpec;
import dev.bridle.tool.Toolbox;
import dev.bridle.tool.Workspace;
import dev.bridle.tool.internal.Rules;
import dev.bridle.tool.internal.WaitingTool;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that a run takes from outside the log. An eval or a replay swaps parts of it, and keeps the loop.
 *
 * @param outputSchema for the answer of a run whose prompt brings none
 * @param smallModel absent, the model's window decides
 */
public record RunKit(
        AgentProfile agent,
        Briefing briefing,
        Workspace workspace,
        ModelAdapter model,
        Toolbox toolbox,
        String recoveryPolicyVersion,
        RunLimits limits,
        @Nullable JsonNode outputSchema,
        @Nullable Boolean smallModel,
        RunFiles files) {
    private static final String INSTRUCTIONS = "instructions";

    public RunKit(
            AgentProfile agent,
            Briefing briefing,
            Workspace workspace,
            ModelAdapter model,
            Toolbox toolbox,
            String recoveryPolicyVersion,
            RunLimits limits) {
        this(agent, briefing, workspace, model, toolbox, recoveryPolicyVersion, limits, null, null, RunFiles.NONE);
    }

    public RunKit withFiles(RunFiles other) {
        return new RunKit(
                agent,
                briefing,
                workspace,
                model,
                toolbox,
                recoveryPolicyVersion,
                limits,
                outputSchema,
                smallModel,
                other);
    }

    public RunKit withModel(ModelAdapter other) {
        return new RunKit(
                agent,
                briefing,
                workspace,
                other,
                toolbox,
                recoveryPolicyVersion,
                limits,
                outputSchema,
                smallModel,
                files);
    }

    /** Adds what the session's client brought. The loop does this, so that forks, evals and replays all have it. */
    RunKit with(SessionOptions options) {
        List<ContextPart> parts = new ArrayList<>(briefing.parts());
        if (options.instructions() != null) {
            parts.removeIf(part -> part.name().equals(INSTRUCTIONS));
            parts.add(Math.min(1, parts.size()), new ContextPart(INSTRUCTIONS, options.instructions()));
        }
        List<ToolSpec> tools = options.tools();
        return new RunKit(
                agent,
                new Briefing(briefing.promptVersion(), parts, briefing.skillSetHash(), briefing.retrieverVersion()),
                workspace,
                model,
                tools == null
                        ? toolbox
                        : toolbox.with(
                                tools.stream().map(WaitingTool.OfClient::new).toList()),
                recoveryPolicyVersion,
                limits,
                options.outputSchema() == null ? outputSchema : options.outputSchema(),
                smallModel,
                files);
    }

    /** As a sub-agent has it: under the deny rules of the agents above it, and with what they left of the budget. */
    RunKit under(Event.Inheritance above) {
        Toolbox tools = toolbox;
        for (String deny : above.deny()) {
            tools = tools.withRules(new Rules("a parent's permissions", "", "", deny));
        }
        if (above.depth() >= DelegateTool.MAX_DEPTH) {
            tools = tools.withRules(new Rules("the depth of sub-agents", "", "", DelegateTool.NAME))
                    .withUnlisted(Set.of(DelegateTool.NAME));
        }
        return new RunKit(
                agent,
                briefing,
                workspace,
                model,
                tools,
                recoveryPolicyVersion,
                limits.less(above.tokens(), above.cost()),
                outputSchema,
                smallModel,
                files);
    }
}
