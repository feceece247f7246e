package dev.bridle.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.bridle.agent.Command;
import dev.bridle.agent.SessionOptions;
import dev.bridle.agent.TraceOrigin;
import dev.bridle.api.auth.Callers;
import dev.bridle.api.internal.filter.RequestRate;
import dev.bridle.api.internal.request.QueryNumbers;
import dev.bridle.model.Sampling;
import dev.bridle.schema.Json;
import dev.bridle.schema.Message;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.ToolSpec;
import dev.bridle.session.Archives;
import dev.bridle.session.Caller;
import dev.bridle.session.NewSession;
import dev.bridle.session.Session;
import dev.bridle.session.SessionExport;
import dev.bridle.session.Sessions;
import dev.bridle.session.internal.files.SessionFolders;
import io.quarkus.security.identity.SecurityIdentity;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PATCH;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBodySchema;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestHeader;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/v1/sessions")
@Produces(MediaType.APPLICATION_JSON)
public class SessionsResource {

    public record Creation(
            @Nullable String agent,
            @Nullable String model,
            @Nullable Integer maxTurns,
            @Nullable String title,
            @Nullable String instructions,
            @Nullable Map<String, String> metadata,
            @Nullable List<ToolSpec> tools,
            @Nullable JsonNode outputSchema,
            @Nullable Sampling sampling,
            @Nullable List<Message> messages) {
        public Creation(
                @Nullable String agent, @Nullable String model, @Nullable Integer maxTurns, @Nullable String title) {
            this(agent, model, maxTurns, title, null, null, null, null, null, null);
        }

        Uni<Session> create(Sessions sessions, Caller caller) {
            SessionOptions options = new SessionOptions(instructions, metadata, tools, outputSchema, sampling);
            return sessions.create(
                    caller,
                    new NewSession(agent, model, maxTurns, title, null),
                    new Command.Configure(options, messages));
        }
    }

    public record Change(@Nullable String title, @Nullable String model) {}

    public record Fork(@Nullable Long atSeq) {}

    public record Text(String hash, String text) {}

    private final Sessions sessions;
    private final Archives archives;
    private final SessionFolders folders;

    private final SecurityIdentity identity;
    private final RoutingContext request;

    SessionsResource(
            Sessions sessions,
            Archives archives,
            SessionFolders folders,
            SecurityIdentity identity,
            RoutingContext request) {
        this.request = request;
        this.folders = folders;
        this.sessions = sessions;
        this.archives = archives;

        this.identity = identity;
    }

    @POST
    @ResponseStatus(201)
    @Operation(summary = "Start a session")
    public Uni<Session> create(@Nullable Creation body) {
        Creation given = body == null ? new Creation(null, null, null, null) : body;
        return given.create(sessions, caller());
    }

    @GET
    @Operation(summary = "List or search your sessions, newest first")
    public Uni<Sessions.Page> list(
            @RestQuery @Nullable String q,
            @RestQuery @Nullable String cursor,
            @RestQuery @DefaultValue("50") String limit,
            @RestQuery @DefaultValue("created") String order) {
        if (!order.equals("created") && !order.equals("updated")) {
            throw Rejected.badInput("'order' must be 'created' or 'updated'.");
        }
        return sessions.list(caller(), q, cursor, QueryNumbers.limit(limit), order.equals("updated"));
    }

    public Uni<Sessions.Page> list(@Nullable String q, @Nullable String cursor, String limit) {
        return list(q, cursor, limit, "created");
    }

    @GET
    @Path("{id}")
    @Operation(summary = "Read a session's settings and status")
    public Uni<Session> get(String id) {
        return sessions.get(caller(), id);
    }

    @PATCH
    @Path("{id}")
    @Operation(summary = "Rename a session or change its model")
    public Uni<Session> change(String id, @Nullable Change body) {
        if (body == null || (body.title() == null && body.model() == null)) {
            throw Rejected.badInput("Give a 'title' or a 'model'.");
        }
        return sessions.change(caller(), id, body.title(), body.model());
    }

    @DELETE
    @Path("{id}")
    @Operation(summary = "Delete a session, stopping its run")
    public Uni<Void> delete(String id) {
        // What fails here is left to the same chore, a second later.
        return sessions.delete(caller(), id)
                .call(() -> folders.run().onFailure().recoverWithNull());
    }

    /** @deprecated It holds the whole answer in memory. The route streams it. */
    @Deprecated
    public Uni<JsonNode> events(String id, String after, String limit) {
        return sessions.events(caller(), id, QueryNumbers.after(after), QueryNumbers.limit(limit))
                .map(frames -> {
                    ObjectNode page = Json.object();
                    var events = page.putArray("events");
                    frames.forEach(frame -> events.addRawValue(new RawValue(frame.json())));
                    return page;
                });
    }

    @GET
    @Path("{id}/texts/{hash}")
    @Operation(summary = "Read a context part or the tool specs that an event names by hash")
    public Uni<Text> text(String id, String hash) {
        return sessions.text(caller(), id, hash).map(text -> new Text(hash, text));
    }

    @POST
    @Path("{id}/commands")
    @ResponseStatus(202)
    @Operation(summary = "Send one command; the answer comes once it is committed")
    @RequestBodySchema(Command.class)
    public Uni<JsonNode> command(String id, @RestHeader("traceparent") @Nullable String traceparent, String body) {
        Command command = RequestRate.admit(request, Command.parse(body.replaceFirst("^\uFEFF", "")));
        return sessions.submit(caller(), id, command, TraceOrigin.of(traceparent))
                .replaceWith(Json::object);
    }

    @POST
    @Path("{id}/fork")
    @ResponseStatus(201)
    @Operation(summary = "Copy a session up to an event")
    public Uni<Session> fork(String id, @Nullable Fork body) {
        return archives.fork(caller(), id, body == null ? null : body.atSeq());
    }

    /** @deprecated It holds the whole answer in memory. The route streams it. */
    @Deprecated
    public Uni<SessionExport> export(String id) {
        return archives.export(caller(), id);
    }

    /** @deprecated It needs the whole file in memory. The route streams it. */
    @Deprecated
    public Uni<Session> restore(@Nullable JsonNode body) {
        return archives.restore(
                caller(), new ByteArrayInputStream(String.valueOf(body).getBytes(StandardCharsets.UTF_8)));
    }

    private Caller caller() {
        return Callers.of(identity);
    }
}
