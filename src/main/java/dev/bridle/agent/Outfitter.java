package dev.bridle.agent;

import dev.bridle.agent.internal.OutputSchemas;
import dev.bridle.agent.internal.RunFiles;
import dev.bridle.agent.internal.ToolOffer;
import dev.bridle.agent.internal.delegation.Subagents;
import dev.bridle.config.RunSettings;
import dev.bridle.config.internal.AnswerSettings;
import dev.bridle.context.AgentProfile;
import dev.bridle.context.Agents;
import dev.bridle.context.Briefings;
import dev.bridle.model.ModelAdapter;
import dev.bridle.model.Models;
import dev.bridle.schema.Ids;
import dev.bridle.schema.internal.Rejections;
import dev.bridle.tool.Toolbox;
import dev.bridle.tool.Toolboxes;
import dev.bridle.tool.Workspace;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Puts a {@link RunKit} together from today's settings. */
@Singleton
public final class Outfitter {
    private final Agents agents;
    private final Briefings briefings;
    private final Models models;
    private final Toolboxes toolboxes;
    private final ToolOffer offer;
    private final Subagents subagents;
    private final RunSettings settings;
    private final AnswerSettings answers;
    private final OutputSchemas outputSchemas;

    Outfitter(
            Agents agents,
            Briefings briefings,
            Models models,
            Toolboxes toolboxes,
            ToolOffer offer,
            Subagents subagents,
            RunSettings settings,
            AnswerSettings answers,
            OutputSchemas outputSchemas) {
        this.agents = agents;
        this.briefings = briefings;
        this.models = models;
        this.toolboxes = toolboxes;
        this.offer = offer;
        this.subagents = subagents;
        this.settings = settings;
        this.answers = answers;
        this.outputSchemas = outputSchemas;
        agents.names().forEach(this::checkModelOf);
    }

    /** Refuses an unknown agent or model. */
    public void check(String agent, @Nullable String model) {
        modelFor(agents.get(agent), model);
    }

    public Uni<RunKit> prepare(
            String sessionId, String agent, @Nullable String model, @Nullable Integer maxTurns, Workspace workspace) {
        return Uni.createFrom()
                .deferred(() -> prepareWith(sessionId, agent, modelFor(agents.get(agent), model), maxTurns, workspace));
    }

    /** As {@link #prepare}, with a model that the settings do not name. */
    public Uni<RunKit> prepareWith(
            String sessionId, String agent, ModelAdapter adapter, @Nullable Integer maxTurns, Workspace workspace) {
        return Uni.createFrom().deferred(() -> {
            AgentProfile profile = agents.get(agent);
            RunLimits limits = RunLimits.of(settings, maxTurns)
                    .withClientToolTimeout(answers.clientToolTimeout().orElse(null));
            return Uni.combine()
                    .all()
                    .unis(
                            briefings.build(profile, workspace, sessionId),
                            toolboxes.open(workspace, profile.tools()),
                            toolboxes.instructions(workspace, profile.tools()),
                            isSmall(adapter, profile))
                    .with((briefing, toolbox, aboutTools, smallModel) -> new RunKit(
                            profile,
                            briefing.withToolInstructions(aboutTools),
                            workspace,
                            adapter,
                            offer.of(profile, toolbox, briefing, smallModel, childKits(workspace)),
                            models.recoveryPolicyVersion(),
                            limits,
                            outputSchemas.of(agent),
                            smallModel,
                            RunFiles.NONE));
        });
    }

    /** The agent's own tools. */
    public Uni<Toolbox> toolsOf(String agent, Workspace workspace) {
        return toolboxes
                .open(workspace, agents.get(agent).tools())
                .map(toolbox -> subagents.offer(agent, toolbox, childKits(workspace)));
    }

    private Function<String, Uni<RunKit>> childKits(Workspace workspace) {
        return child -> prepare(Ids.random("ses"), child, null, null, workspace);
    }

    private Uni<Boolean> isSmall(ModelAdapter model, AgentProfile profile) {
        // An agent without tools gives no reason to ask the model's server.
        Uni<Integer> window = List.of().equals(profile.tools())
                ? Uni.createFrom().item(model.capabilities().windowTokens())
                : models.leastWindow(model);
        return window.map(offer::isSmallModel);
    }

    private ModelAdapter modelFor(AgentProfile profile, @Nullable String model) {
        return models.resolve(model == null ? profile.model() : model);
    }

    private void checkModelOf(String agent) {
        Rejections.inSetting("bridle.agents." + agent + ".model", () -> modelFor(agents.get(agent), null));
    }
}
