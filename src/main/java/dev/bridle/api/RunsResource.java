package dev.bridle.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.agent.Command;
import dev.bridle.agent.TraceOrigin;
import dev.bridle.api.auth.Callers;
import dev.bridle.api.internal.request.QueryNumbers;
import dev.bridle.api.internal.request.RunRequest;
import dev.bridle.schema.Json;
import dev.bridle.schema.Rejected;
import dev.bridle.session.Caller;
import dev.bridle.session.RunSummary;
import dev.bridle.session.Runs;
import dev.bridle.session.Sessions;
import dev.bridle.session.internal.runs.RunRequests;
import dev.bridle.session.internal.runs.RunWaits;
import dev.bridle.store.internal.Once;
import io.quarkus.security.identity.SecurityIdentity;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestHeader;
import org.jspecify.annotations.Nullable;

@Path("/v1/runs")
@Produces(MediaType.APPLICATION_JSON)
public class RunsResource {

    public record RunList(List<RunSummary> runs) {}

    private final Runs runs;
    private final Sessions sessions;
    private final RunRequests requests;
    private final RunWaits waits;
    private final SecurityIdentity identity;

    RunsResource(Runs runs, Sessions sessions, RunRequests requests, RunWaits waits, SecurityIdentity identity) {
        this.sessions = sessions;
        this.requests = requests;
        this.waits = waits;
        this.runs = runs;
        this.identity = identity;
    }

    @POST
    @Operation(summary = "Start a run, and answer when it ends or waits for someone")
    public Uni<RunSummary> start(@Nullable RunRequest body, @RestHeader("traceparent") @Nullable String traceparent) {
        if (body == null) {
            throw Rejected.badInput("'text' is missing or empty");
        }
        Caller caller = Callers.of(identity);
        Command.Prompt prompt = body.prompt();
        Duration timeout = body.timeout();
        TraceOrigin origin = TraceOrigin.of(traceparent);
        Uni<String> sent = body.sessionId() == null
                ? requests.send(caller, body.creation().create(sessions, caller), prompt, body.id() != null, origin)
                : requests.send(caller, body.sessionId(), body::differsFrom, prompt, body.id() != null, origin);
        // The steps go on after a client has left.
        return Once.of(sent).chain(id -> waits.ofMessage(caller, id, Objects.requireNonNull(prompt.id()), timeout));
    }

    /** @deprecated It gives only the first page. The route has filters and a cursor. */
    @Deprecated
    public Uni<RunList> list(boolean live, String limit) {
        return runs.list(Callers.of(identity), live, QueryNumbers.limit(limit)).map(RunList::new);
    }

    /** @deprecated It holds the whole answer in memory. The route streams it. */
    @Deprecated
    public Uni<JsonNode> get(String id) {
        return runs.get(Callers.of(identity), id)
                .chain(run ->
                        runs.events(run).map(events -> ((ObjectNode) Json.tree(run)).set("events", Json.tree(events))));
    }

    @POST
    @Path("{id}/cancel")
    @ResponseStatus(202)
    @Operation(summary = "Cancel a run")
    public Uni<JsonNode> cancel(String id) {
        return runs.cancel(Callers.of(identity), id).replaceWith(Json::object);
    }
}
