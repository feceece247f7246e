package dev.bridle.api.internal.openai;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.api.auth.Callers;
import dev.bridle.schema.Rejected;
import dev.bridle.session.Caller;
import io.quarkus.security.identity.SecurityIdentity;
import io.smallrye.common.annotation.Blocking;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponseSchema;
import org.jboss.resteasy.reactive.RestHeader;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/v1/responses")
@Produces({MediaType.APPLICATION_JSON, MediaType.SERVER_SENT_EVENTS})
public final class ResponsesResource {
    private final Responder responder;
    private final ResponseLogs logs;
    private final SecurityIdentity identity;

    ResponsesResource(Responder responder, ResponseLogs logs, SecurityIdentity identity) {
        this.responder = responder;
        this.logs = logs;
        this.identity = identity;
    }

    @POST
    @Blocking
    @Consumes(MediaType.APPLICATION_JSON)
    @Operation(summary = "Run an agent in OpenAI's Responses protocol")
    @APIResponseSchema(value = JsonNode.class, responseCode = "200")
    public Uni<Void> createResponse(
            @Nullable OpenAiBody body, @RestHeader("Idempotency-Key") @Nullable String key, RoutingContext http) {
        return responder.answer(OpenAiRequest.read(Callers.of(identity), body, false, key, http.request()), http);
    }

    @GET
    @Path("{id}")
    @Operation(summary = "A response as it stands; with stream=true, its events from the start")
    @APIResponseSchema(value = JsonNode.class, responseCode = "200")
    public Uni<Void> getResponse(String id, @RestQuery boolean stream, RoutingContext http) {
        if (http.request().getParam("starting_after") != null) {
            throw OpenAiErrors.unsupported("starting_after", "Read the stream from its start.");
        }
        Caller caller = Callers.of(identity);
        return logs.findStored(caller, id, ResponsesResource::missing).chain(found -> {
            Encoder encoder = new ResponsesEncoder(found.note());
            return stream
                    ? responder.stream(caller, logs.again(found.view()), encoder, http, Uni.createFrom()::voidItem)
                    : responder.send(http, encoder.whole(found.view()));
        });
    }

    @POST
    @Path("{id}/cancel")
    @Produces(MediaType.APPLICATION_JSON)
    @Operation(summary = "Cancel a response. One that has ended is left as it is.")
    public Uni<JsonNode> cancelResponse(String id) {
        Caller caller = Callers.of(identity);
        return logs.find(caller, id, ResponsesResource::missing)
                .chain(found -> logs.cancel(caller, found.view())
                        .chain(() -> logs.awaitEnd(caller, logs.again(found.view())))
                        .map(ended -> ResponseJson.of(ended, found.note())));
    }

    private static Rejected missing() {
        return Rejected.notFound("such response");
    }
}
