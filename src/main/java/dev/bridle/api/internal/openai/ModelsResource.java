package dev.bridle.api.internal.openai;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.bridle.api.auth.Callers;
import dev.bridle.context.Agents;
import io.quarkus.security.identity.SecurityIdentity;
import io.smallrye.common.annotation.NonBlocking;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;

/** OpenAI's clients pick a model, and what they get here is an agent. */
@Path("/v1/models")
@Produces(MediaType.APPLICATION_JSON)
public final class ModelsResource {
    public record OpenAiModel(
            String id,
            String object,
            long created,
            @JsonProperty("owned_by") String ownedBy) {}

    public record OpenAiModels(String object, List<OpenAiModel> data) {}

    private final Agents agents;
    private final SecurityIdentity identity;

    ModelsResource(Agents agents, SecurityIdentity identity) {
        this.agents = agents;
        this.identity = identity;
    }

    @GET
    @NonBlocking
    @Operation(summary = "The agents that you may use, as OpenAI lists models")
    public OpenAiModels listModels() {
        return new OpenAiModels(
                "list", usable().stream().map(ModelsResource::modelOf).toList());
    }

    @GET
    @Path("{id}")
    @NonBlocking
    @Operation(summary = "One of those agents")
    public OpenAiModel getModel(String id) {
        if (!usable().contains(id)) {
            throw OpenAiErrors.noSuchModel(id, usable());
        }
        return modelOf(id);
    }

    private List<String> usable() {
        return Callers.of(identity).rights().usable(agents.names());
    }

    private static OpenAiModel modelOf(String agent) {
        return new OpenAiModel(agent, "model", 0, "bridle");
    }
}
