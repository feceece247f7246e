package dev.bridle.api.internal.log;

import dev.bridle.agent.AgentEvent;
import dev.bridle.agent.Stored;
import dev.bridle.api.auth.Callers;
import dev.bridle.api.internal.request.Downloads;
import dev.bridle.api.internal.request.QueryNumbers;
import dev.bridle.api.internal.request.ServerSentEvents;
import dev.bridle.session.Archives;
import dev.bridle.session.Caller;
import dev.bridle.session.Session;
import dev.bridle.session.SessionExport;
import dev.bridle.session.Sessions;
import dev.bridle.session.internal.archive.LogJson;
import io.quarkus.security.identity.SecurityIdentity;
import io.smallrye.common.annotation.Blocking;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBodySchema;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponseSchema;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestQuery;

@Path("/v1/sessions")
@Produces(MediaType.APPLICATION_JSON)
public final class SessionLogResource {
    /** The shape of an answer that is streamed. */
    record EventPage(List<Stored> events) {}

    private final Sessions sessions;
    private final EventStreams streams;
    private final LogJson logs;
    private final Downloads downloads;
    private final Archives archives;
    private final SecurityIdentity identity;

    SessionLogResource(
            Sessions sessions,
            EventStreams streams,
            LogJson logs,
            Downloads downloads,
            Archives archives,
            SecurityIdentity identity) {
        this.sessions = sessions;
        this.streams = streams;
        this.logs = logs;
        this.downloads = downloads;
        this.archives = archives;
        this.identity = identity;
    }

    @GET
    @Path("{id}/events")
    @Produces({MediaType.APPLICATION_JSON, MediaType.SERVER_SENT_EVENTS})
    @Operation(summary = "Read stored events; as text/event-stream, follow all events")
    @APIResponseSchema(value = EventPage.class, responseCode = "200")
    @APIResponse(
            responseCode = "200",
            content =
                    @Content(
                            mediaType = MediaType.SERVER_SENT_EVENTS,
                            schema = @Schema(implementation = AgentEvent.class)))
    public Uni<Void> events(
            String id,
            @RestQuery @DefaultValue("0") String after,
            @RestQuery @DefaultValue("1000") String limit,
            RoutingContext request) {
        if (ServerSentEvents.areAskedFor(request.request())) {
            long from = QueryNumbers.after(
                    Objects.requireNonNullElse(request.request().getHeader("Last-Event-ID"), after));
            Caller caller = Callers.of(identity);
            return sessions.get(caller, id).chain(() -> streams.send(request, caller.user(), id, from));
        }
        return downloads.send(
                request,
                reader -> logs.events(
                        reader, Callers.of(identity), id, QueryNumbers.after(after), QueryNumbers.limit(limit)));
    }

    @GET
    @Path("{id}/export")
    @Operation(summary = "A session as one file")
    @APIResponseSchema(value = SessionExport.class, responseCode = "200")
    public Uni<Void> export(String id, RoutingContext request) {
        return downloads.send(request, reader -> logs.export(reader, Callers.of(identity), id));
    }

    /** It blocks, since Quarkus gives a stream of the body to no other kind of route. */
    @POST
    @Path("import")
    @Blocking
    @Consumes({MediaType.APPLICATION_JSON, MediaType.APPLICATION_OCTET_STREAM})
    @ResponseStatus(201)
    @Operation(summary = "Make a session from an exported one")
    @RequestBodySchema(SessionExport.class)
    public Uni<Session> restore(InputStream body) {
        return archives.restore(Callers.of(identity), body);
    }
}
