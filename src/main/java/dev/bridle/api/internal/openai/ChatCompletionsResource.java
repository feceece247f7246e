package dev.bridle.api.internal.openai;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.api.auth.Callers;
import io.quarkus.security.identity.SecurityIdentity;
import io.smallrye.common.annotation.Blocking;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponseSchema;
import org.jboss.resteasy.reactive.RestHeader;
import org.jspecify.annotations.Nullable;

@Path("/v1/chat/completions")
public final class ChatCompletionsResource {
    private final Responder responder;
    private final SecurityIdentity identity;

    ChatCompletionsResource(Responder responder, SecurityIdentity identity) {
        this.responder = responder;
        this.identity = identity;
    }

    @POST
    @Blocking
    @Consumes(MediaType.APPLICATION_JSON)
    @Produces({MediaType.APPLICATION_JSON, MediaType.SERVER_SENT_EVENTS})
    @Operation(summary = "Run an agent in OpenAI's Chat Completions protocol")
    @APIResponseSchema(value = JsonNode.class, responseCode = "200")
    public Uni<Void> createChatCompletion(
            @Nullable OpenAiBody body, @RestHeader("Idempotency-Key") @Nullable String key, RoutingContext http) {
        return responder.answer(OpenAiRequest.read(Callers.of(identity), body, true, key, http.request()), http);
    }
}
