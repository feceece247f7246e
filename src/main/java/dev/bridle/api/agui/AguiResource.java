package dev.bridle.api.agui;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.agent.Command;
import dev.bridle.agent.TraceOrigin;
import dev.bridle.api.Refusal;
import dev.bridle.api.auth.Callers;
import dev.bridle.api.internal.request.Downloads;
import dev.bridle.api.internal.request.ServerSentEvents;
import dev.bridle.schema.Json;
import dev.bridle.session.Caller;
import dev.bridle.session.Runs;
import dev.bridle.session.internal.concurrent.Ticks;
import dev.bridle.session.internal.watch.LogReader;
import io.quarkus.security.identity.SecurityIdentity;
import io.quarkus.vertx.http.runtime.CurrentVertxRequest;
import io.smallrye.common.annotation.Blocking;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.sse.OutboundSseEvent;
import jakarta.ws.rs.sse.Sse;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestHeader;
import org.jspecify.annotations.Nullable;

@Path("/v1/agui")
public final class AguiResource {
    /** How often a run that waits for a sub-agent is asked whether that waits for someone. */
    private static final Duration POLL_INTERVAL = Duration.ofMillis(500);

    /** Follows the last event, since an operator that cuts a stream drops the item that it cuts at. */
    private static final ObjectNode END = Json.object().put("type", "end");

    private final ThreadSessions threads;
    private final Downloads downloads;
    private final CurrentVertxRequest request;
    private final Runs runs;
    private final SecurityIdentity identity;

    AguiResource(
            ThreadSessions threads,
            Downloads downloads,
            CurrentVertxRequest request,
            Runs runs,
            SecurityIdentity identity) {
        this.runs = runs;
        this.threads = threads;
        this.downloads = downloads;
        this.request = request;
        this.identity = identity;
    }

    /** It blocks for the commit alone: once the stream is returned its status is sent, too late for a refusal. */
    @POST
    @Blocking
    @Consumes(MediaType.APPLICATION_JSON)
    @Produces(MediaType.SERVER_SENT_EVENTS)
    @Operation(summary = "Run a prompt, or answer an interrupt, in the AG-UI protocol")
    public Multi<OutboundSseEvent> run(
            RunAgentInput input, @RestHeader("traceparent") @Nullable String traceparent, Sse sse) {
        Caller caller = Callers.of(identity);
        ThreadSessions.Submitted submitted = threads.submit(caller, input, TraceOrigin.of(traceparent))
                .await()
                .indefinitely();
        String sessionId = submitted.sessionId();
        RunView view = new RunView(input, submitted);
        return Multi.createBy()
                .merging()
                .withRequests(1)
                .streams(
                        eventsOf(view, caller, sessionId),
                        Ticks.every(ServerSentEvents.KEEP_ALIVE).map(tick -> Json.object()))
                .onItem()
                .transformToIterable(event -> RunEvents.isLast(event) ? List.of(event, END) : List.of(event))
                .select()
                .first(event -> !END.equals(event))
                .onCancellation()
                .call(() -> deliver(
                        caller,
                        sessionId,
                        input.cancelsOnClose() ? view.cancellation().stream().toList() : List.of()))
                .map(event -> event.isEmpty()
                        ? sse.newEventBuilder().comment("waiting").build()
                        : sse.newEvent(event.toString()));
    }

    private Multi<ObjectNode> eventsOf(RunView view, Caller caller, String sessionId) {
        Multi<List<ObjectNode>> start = Multi.createFrom().item(view.start());
        LogReader reader = downloads.readerFor(request.getCurrent().request());
        Multi<Supplier<Uni<List<ObjectNode>>>> log = threads.watch(sessionId, reader, RunView::shows)
                .map(event -> () -> Uni.createFrom()
                        .item(view.accept(event))
                        .call(() -> deliver(caller, sessionId, view.takeStateResults())));
        Multi<Supplier<Uni<List<ObjectNode>>>> polls = Ticks.every(POLL_INTERVAL)
                .map(tick -> () -> view.delegatingRun()
                        .map(runId -> runs.get(caller, runId).map(run -> view.acceptWaits(run.waitingFor())))
                        .orElseGet(() -> Uni.createFrom().item(List.of())));
        // The view takes one step at a time.
        Multi<List<ObjectNode>> rest = Multi.createBy()
                .merging()
                .withRequests(1)
                .streams(log, polls)
                .onItem()
                .transformToUniAndConcatenate(Supplier::get)
                .onFailure()
                .recoverWithItem(failure -> view.abort(Refusal.of(failure).failure()));
        return Multi.createBy().concatenating().streams(start, rest).onItem().transformToIterable(events -> events);
    }

    private Uni<Void> deliver(Caller caller, String sessionId, List<Command> commands) {
        Uni<Void> all = Uni.createFrom().voidItem();
        for (Command command : commands) {
            all = all.chain(() -> threads.deliver(caller, sessionId, command, null));
        }
        return all;
    }
}
