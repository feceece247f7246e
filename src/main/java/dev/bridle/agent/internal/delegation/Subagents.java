package dev.bridle.agent.internal.delegation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.agent.RunKit;
import dev.bridle.config.internal.AccessSettings;
import dev.bridle.config.internal.DelegationSettings;
import dev.bridle.context.Agents;
import dev.bridle.schema.Json;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.ToolSpec;
import dev.bridle.tool.Toolbox;
import dev.bridle.tool.Workspace;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Which agents each agent may delegate to. */
@Singleton
public final class Subagents {
    private final Map<String, List<String>> byAgent = new HashMap<>();
    private final Map<String, ToolSpec> specs = new HashMap<>();
    private final AccessSettings access;

    Subagents(DelegationSettings settings, AccessSettings access, Agents agents) {
        this.access = access;
        settings.agents()
                .forEach((name, agent) -> agent.subagents().ifPresent(listed -> {
                    List<String> names =
                            listed.stream().map(String::strip).distinct().toList();
                    names.stream()
                            .filter(other -> !agents.names().contains(other))
                            .findFirst()
                            .ifPresent(unknown -> {
                                throw Rejected.badSetting(
                                        "bridle.agents." + name + ".subagents",
                                        "there is no agent '" + unknown + "'; the agents are "
                                                + String.join(", ", agents.names()));
                            });
                    names.forEach(child -> checkApprovers(name, child));
                    byAgent.put(name, names);
                    specs.put(name, specOf(names, settings));
                }));
    }

    /** Whether the agent delegates, or is delegated to. */
    public boolean involve(String agent) {
        return byAgent.containsKey(agent) || byAgent.values().stream().anyMatch(names -> names.contains(agent));
    }

    /** Whether the agent has a list of users without this one. The terminal's user has the settings in hand anyway. */
    public boolean bars(String agent, String user) {
        return !user.equals(Workspace.LOCAL_USER)
                && accessOf(agent)
                        .flatMap(AccessSettings.Agent::users)
                        .filter(users -> users.stream().map(String::strip).noneMatch(user::equals))
                        .isPresent();
    }

    /** The toolbox, with {@code delegate} if the agent has sub-agents. */
    public Toolbox offer(String agent, Toolbox toolbox, Function<String, Uni<RunKit>> kits) {
        ToolSpec spec = specs.get(agent);
        if (spec == null) {
            return toolbox;
        }
        String deny = accessOf(agent).flatMap(AccessSettings.Agent::deny).orElse("");
        return toolbox.with(List.of(new DelegateTool(spec, deny, kits)));
    }

    /** Or the owner, whom the parent's approvers oversee, could approve the same call in the child. */
    private void checkApprovers(String parent, String child) {
        if (hasApprovers(parent) && !hasApprovers(child)) {
            throw Rejected.badSetting(
                    "bridle.agents." + child + ".approvers",
                    "is needed, since " + parent + " has approvers and delegates to " + child);
        }
    }

    private boolean hasApprovers(String agent) {
        return accessOf(agent).flatMap(AccessSettings.Agent::approvers).isPresent();
    }

    private Optional<AccessSettings.Agent> accessOf(String agent) {
        return Optional.ofNullable(access.agents().get(agent));
    }

    private static ToolSpec specOf(List<String> names, DelegationSettings settings) {
        StringBuilder description = new StringBuilder(
                "Gives a task to another agent in this workspace, and returns its answer. It sees nothing of this"
                        + " conversation, so put all that it needs in the task. Several calls run at once.");
        for (String name : names) {
            Optional.ofNullable(settings.agents().get(name))
                    .flatMap(DelegationSettings.Agent::description)
                    .ifPresent(about ->
                            description.append("\n").append(name).append(": ").append(about));
        }
        ObjectNode schema = Json.object().put("type", "object");
        ObjectNode properties = schema.putObject("properties");
        properties.putObject("agent").put("type", "string").set("enum", Json.tree(names));
        properties.putObject("task").put("type", "string").put("minLength", 1);
        schema.putArray("required").add("agent").add("task");
        return new ToolSpec(DelegateTool.NAME, description.toString(), schema);
    }
}
