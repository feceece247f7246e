package dev.bridle.agent;

import dev.bridle.context.AgentProfile;
import dev.bridle.context.Briefing;
import dev.bridle.model.ModelAdapter;
import dev.bridle.tool.Toolbox;
import dev.bridle.tool.Workspace;

/** All that a run takes from outside the log. An eval or a replay swaps parts of it, and keeps the loop. */
public record RunKit(
        AgentProfile agent,
        Briefing briefing,
        Workspace workspace,
        ModelAdapter model,
        Toolbox toolbox,
        String recoveryPolicyVersion,
        RunLimits limits) {}
