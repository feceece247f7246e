package dev.bridle.api;

import dev.bridle.api.auth.Callers;
import dev.bridle.api.auth.Quotas;
import dev.bridle.config.AuthSettings;
import dev.bridle.config.RunSettings;
import dev.bridle.config.internal.AnswerSettings;
import dev.bridle.config.internal.Money;
import dev.bridle.context.Agents;
import dev.bridle.model.Models;
import dev.bridle.session.Caller;
import dev.bridle.tool.sandbox.Sandbox;
import io.quarkus.security.identity.SecurityIdentity;
import io.smallrye.common.annotation.NonBlocking;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.eclipse.microprofile.config.ConfigProvider;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jspecify.annotations.Nullable;

@Path("/v1/info")
@Produces(MediaType.APPLICATION_JSON)
public class InfoResource {

    public record SandboxInfo(boolean active, String detail) {}

    public record Info(
            String version,
            String user,
            boolean admin,
            boolean authentication,
            boolean demo,
            SandboxInfo sandbox,
            List<String> agents,
            List<String> models,
            @Nullable String traceUrl,
            List<String> approvedByOthers,
            Map<String, String> agentModels,
            boolean askUser,
            String currency) {
        public Info(
                String version,
                String user,
                boolean admin,
                boolean authentication,
                boolean demo,
                SandboxInfo sandbox,
                List<String> agents,
                List<String> models,
                @Nullable String traceUrl) {
            this(
                    version,
                    user,
                    admin,
                    authentication,
                    demo,
                    sandbox,
                    agents,
                    models,
                    traceUrl,
                    List.of(),
                    Map.of(),
                    false,
                    Money.currency());
        }
    }

    private final Agents agents;
    private final Models models;
    private final Sandbox sandbox;
    private final AuthSettings auth;
    private final RunSettings settings;
    private final Quotas quotas;
    private final AnswerSettings answers;
    private final SecurityIdentity identity;

    InfoResource(
            Agents agents,
            Models models,
            Sandbox sandbox,
            AuthSettings auth,
            RunSettings settings,
            Quotas quotas,
            AnswerSettings answers,
            SecurityIdentity identity) {
        this.answers = answers;
        this.agents = agents;
        this.models = models;
        this.sandbox = sandbox;
        this.auth = auth;
        this.settings = settings;
        this.quotas = quotas;
        this.identity = identity;
    }

    @GET
    @NonBlocking
    @Operation(summary = "Who you are and what this server offers")
    public Info get() {
        Caller caller = Callers.of(identity);
        List<String> usable = caller.rights().usable(agents.names());
        return new Info(
                ConfigProvider.getConfig().getValue("quarkus.application.version", String.class),
                caller.user(),
                caller.admin(),
                auth.enabled(),
                models.isDemo(),
                new SandboxInfo(sandbox.active(), sandbox.detail()),
                usable,
                models.aliases().stream().filter(quotas::mayPick).toList(),
                settings.traceUrl().orElse(null),
                caller.rights().leftToOthers().stream()
                        .filter(caller.rights()::mayUse)
                        .sorted()
                        .toList(),
                usable.stream().collect(Collectors.toMap(agent -> agent, agent -> agents.firstModel(agent, models))),
                answers.askUser(),
                Money.currency());
    }
}
