package dev.bridle.eval.bench;

import dev.bridle.agent.Command;
import dev.bridle.agent.Event;
import dev.bridle.agent.OfflineRunner;
import dev.bridle.agent.Outfitter;
import dev.bridle.agent.Stored;
import dev.bridle.context.AgentProfile;
import dev.bridle.context.Agents;
import dev.bridle.model.ModelAdapter;
import dev.bridle.model.Models;
import dev.bridle.schema.Ids;
import dev.bridle.tool.Workspace;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes contestants of the configured models and agents. */
@Singleton
public final class Contestants {
    /** A user of its own, so that what a real user has had remembered does not shape a score. */
    private static final String USER = "bench";

    private final Models models;
    private final Agents agents;
    private final Provider<Outfitter> outfitter;
    private final Provider<OfflineRunner> runner;

    Contestants(Models models, Agents agents, Provider<Outfitter> outfitter, Provider<OfflineRunner> runner) {
        this.models = models;
        this.agents = agents;
        this.outfitter = outfitter;
        this.runner = runner;
    }

    /** Without {@code model}, the agent's own answers. */
    public Contestant of(String agent, @Nullable String model, Contestant.Sampling sampling) {
        String agentsModel = agents.get(agent).model();
        ModelAdapter adapter = models.resolve(model == null ? agentsModel : model);
        String name = agent.equals(AgentProfile.DEFAULT) ? adapter.name() : agent + "@" + adapter.name();
        return new Contestant(name, adapter, sampling, (folder, prompt) -> run(agent, model, folder, prompt));
    }

    private List<Event> run(String agent, @Nullable String model, Path folder, Command.Prompt prompt) {
        String sessionId = Ids.random("bench");
        return outfitter
                .get()
                .prepare(sessionId, agent, model, null, new Workspace(USER, folder, null))
                .chain(kit -> runner.get().run(sessionId, List.of(), kit, prompt))
                .map(transcript ->
                        transcript.events().stream().map(Stored::event).toList())
                .await()
                .indefinitely();
    }
}
