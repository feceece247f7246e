package dev.bridle.eval.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.agent.Event;
import dev.bridle.agent.RunKit;
import dev.bridle.agent.RunLimits;
import dev.bridle.agent.internal.OutputSchemas;
import dev.bridle.agent.internal.RunFiles;
import dev.bridle.agent.internal.ToolOffer;
import dev.bridle.config.RunSettings;
import dev.bridle.context.AgentProfile;
import dev.bridle.context.Agents;
import dev.bridle.context.Briefing;
import dev.bridle.context.ContextPart;
import dev.bridle.context.PromptVersions;
import dev.bridle.model.ModelAdapter;
import dev.bridle.model.Models;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.ToolSpec;
import dev.bridle.tool.Tool;
import dev.bridle.tool.ToolContext;
import dev.bridle.tool.ToolResult;
import dev.bridle.tool.Toolbox;
import dev.bridle.tool.Toolboxes;
import dev.bridle.tool.Workspace;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Mixes today's set-up (prompt, tools, rules, limits) with what the recorded run read from outside. */
@Singleton
final class ReplayKits {

    /** An MCP server's tool as it was listed then, so that no server is started. */
    private record ListedTool(ToolSpec spec) implements Tool {
        @Override
        public Uni<ToolResult> call(JsonNode input, ToolContext context) {
            throw new IllegalStateException("a replay runs no tool");
        }
    }

    private final Agents agents;
    private final PromptVersions prompts;
    private final Toolboxes toolboxes;
    private final ToolOffer offer;
    private final Models models;
    private final RunSettings settings;
    private final OutputSchemas outputSchemas;

    ReplayKits(
            Agents agents,
            PromptVersions prompts,
            Toolboxes toolboxes,
            ToolOffer offer,
            Models models,
            RunSettings settings,
            OutputSchemas outputSchemas) {
        this.agents = agents;
        this.prompts = prompts;
        this.toolboxes = toolboxes;
        this.offer = offer;
        this.models = models;
        this.settings = settings;
        this.outputSchemas = outputSchemas;
    }

    Uni<RunKit> prepare(Recording recording, ModelAdapter model, Consumer<String> notes) {
        Event.RunStart start = recording.run().start();
        if (agents.names().contains(start.agent())) {
            return prompts.current(start.agent(), recording.sessionId()).map(prompt -> {
                List<ContextPart> parts = Stream.concat(
                                Stream.of(new ContextPart(ContextPart.PROMPT, prompt.text())),
                                recording.contextParts().stream()
                                        .filter(part -> !part.name().equals(ContextPart.PROMPT)))
                        .toList();
                Briefing briefing = new Briefing(
                        prompt.version(), parts, start.fingerprint().skillSetHash(), start.retrieverVersion());
                return kit(recording, agents.get(start.agent()), briefing, model, notes);
            });
        }
        if (start.promptVersion() == null) {
            return Uni.createFrom()
                    .failure(Rejected.badInput("there is no agent '" + start.agent() + "' to replay it with"));
        }
        notes.accept(
                "No agent '" + start.agent() + "' is configured here, so its recorded prompt and tools were used.");
        List<ContextPart> parts = recording.contextParts();
        AgentProfile recorded = new AgentProfile(
                start.agent(),
                null,
                recording.toolSpecs().stream().map(ToolSpec::name).toList(),
                parts.stream().anyMatch(part -> part.name().equals("sources")));
        Briefing briefing = new Briefing(
                start.promptVersion(), parts, start.fingerprint().skillSetHash(), start.retrieverVersion());
        return Uni.createFrom().item(() -> kit(recording, recorded, briefing, model, notes));
    }

    private RunKit kit(
            Recording recording, AgentProfile agent, Briefing briefing, ModelAdapter model, Consumer<String> notes) {
        Workspace workspace = new Workspace(Workspace.LOCAL_USER, Path.of(recording.workspace()), null);
        List<Tool> fromServers = recording.toolSpecs().stream()
                .filter(spec -> spec.name().contains("__") && !toolboxes.isFixed(spec.name()))
                .<Tool>map(ListedTool::new)
                .toList();
        Toolbox own = toolboxes.of(workspace, fromServers, agent.tools());
        // The log decides, since the model's server cannot be asked again.
        Boolean smallModel =
                recording.context().map(Event.ContextBuilt::smallModel).orElse(null);
        Toolbox offered = offer.of(
                agent,
                own,
                briefing,
                smallModel != null ? smallModel : offer.wasSmallModel(agent, own, recording.toolSpecs()),
                child -> Uni.createFrom().failure(new IllegalStateException("a replay starts no agent")));
        int maxTurns = recording.run().start().maxTurns();
        RunLimits limits = RunLimits.of(settings, maxTurns > 0 ? maxTurns : null);
        return new RunKit(
                agent,
                briefing,
                workspace,
                model,
                new RecordedToolbox(offered, recording.run(), notes),
                models.recoveryPolicyVersion(),
                limits,
                agents.names().contains(agent.name())
                        ? outputSchemas.of(agent.name())
                        : recording.run().start().outputSchema(),
                smallModel,
                RunFiles.NONE);
    }
}
