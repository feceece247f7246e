package dev.bridle.api.internal.openai;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.agent.AgentEvent;
import dev.bridle.agent.Command;
import dev.bridle.agent.Event;
import dev.bridle.agent.Stored;
import dev.bridle.api.Refusal;
import dev.bridle.context.Agents;
import dev.bridle.schema.Json;
import dev.bridle.schema.Rejected;
import dev.bridle.session.Caller;
import dev.bridle.session.Runs;
import dev.bridle.session.Sessions;
import dev.bridle.session.internal.concurrent.Ticks;
import dev.bridle.session.internal.driver.NodeContext;
import dev.bridle.session.internal.runs.Bookmarks;
import dev.bridle.session.internal.runs.Bookmarks.Bookmark;
import dev.bridle.session.internal.runs.LogPlace;
import dev.bridle.session.internal.watch.Channels;
import dev.bridle.session.internal.watch.LogReader;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;

/** Feeds a {@link ResponseView} from its session's log. */
@Singleton
final class ResponseLogs {
    /** For what no event of the session tells: a sub-agent's ask, or a client that has gone. */
    private static final Duration TICK = Duration.ofSeconds(1);

    /** A response, with what its request said that the log does not hold. */
    record Found(ResponseView view, JsonNode note) {}

    private final NodeContext context;
    private final Channels channels;
    private final Sessions sessions;
    private final Runs runs;
    private final Agents agents;
    private final Bookmarks bookmarks;

    ResponseLogs(
            NodeContext context, Channels channels, Sessions sessions, Runs runs, Agents agents, Bookmarks bookmarks) {
        this.context = context;
        this.channels = channels;
        this.sessions = sessions;
        this.runs = runs;
        this.agents = agents;
        this.bookmarks = bookmarks;
    }

    /** The caller's own response, as it stands. Its id is the name of its bookmark. */
    Uni<Found> find(Caller caller, String id, Supplier<Rejected> missing) {
        String name = ResponseIds.placeOf(id).map(ResponseIds::ofResponse).orElseThrow(missing);
        return bookmarks.find(caller.user(), List.of(name)).chain(found -> {
            Bookmark mark = Optional.ofNullable(found.get(name)).orElseThrow(missing);
            return read(caller, mark.place()).map(view -> new Found(view, Json.parse(mark.note())));
        });
    }

    /** As {@link #find}, unless its request said not to store it. */
    Uni<Found> findStored(Caller caller, String id, Supplier<Rejected> missing) {
        return find(caller, id, missing).invoke(found -> {
            if (!found.note().path("store").asBoolean()) {
                throw missing.get();
            }
        });
    }

    /** The response at this place, as it stands. */
    Uni<ResponseView> read(Caller caller, LogPlace place) {
        return sessions.get(caller, place.sessionId()).chain(session -> {
            ResponseView view = newView(place, session.agent());
            return storedEventsOf(view)
                    .onItem()
                    .transformToUniAndConcatenate(
                            event -> take(caller, view, event).replaceWith(event))
                    .filter(event -> view.isOver() || event instanceof AgentEvent.Ready)
                    .toUni()
                    .replaceWith(view);
        });
    }

    ResponseView newView(LogPlace place, String agent) {
        return new ResponseView(
                place,
                agent,
                agents.names().contains(agent) && agents.get(agent).requiresSources());
    }

    /** Gives each change, text deltas included, to a client on this event loop. */
    Multi<ResponseView> stream(Caller caller, ResponseView view, LogReader reader, ScheduledExecutorService eventLoop) {
        return follow(caller, view, eventsOf(view, reader), Ticks.every(TICK, eventLoop));
    }

    Uni<ResponseView> awaitEnd(Caller caller, ResponseView view) {
        return follow(caller, view, storedEventsOf(view), Ticks.every(TICK))
                .onItem()
                .ignoreAsUni()
                .replaceWith(view);
    }

    /** A view of the same response that has read nothing yet. */
    ResponseView again(ResponseView view) {
        return newView(view.start(), view.agent());
    }

    /** Stops the response's run, unless the response has ended. */
    Uni<Void> cancel(Caller caller, ResponseView view) {
        if (view.isOver() && view.outcome() != ResponseView.Outcome.WAITING) {
            return Uni.createFrom().voidItem();
        }
        String sessionId = view.start().sessionId();
        String queued = view.queuedBehindRun();
        Uni<Void> withdrawn = queued == null
                ? Uni.createFrom().voidItem()
                : sessions.submit(caller, sessionId, new Command.Withdraw(queued), null)
                        .onFailure(Rejected.class)
                        .recoverWithNull();
        return withdrawn.chain(() -> sessions.submit(caller, sessionId, new Command.Cancel(), null));
    }

    /** Emits after each event and each tick, until the view is over. */
    private Multi<ResponseView> follow(Caller caller, ResponseView view, Multi<AgentEvent> events, Multi<Long> ticks) {
        return Multi.createBy()
                .merging()
                .withRequests(1)
                .streams(events.map(Optional::of), ticks.map(tick -> Optional.<AgentEvent>empty()))
                .onItem()
                .transformToUniAndConcatenate(
                        event -> event.isPresent() ? take(caller, view, event.get()) : lookAtRun(caller, view))
                .select()
                .first(same -> !view.isOver())
                .onFailure()
                .recoverWithMulti(problem -> {
                    view.fail(Refusal.of(problem));
                    return Multi.createFrom().empty();
                });
    }

    /** For a client that does not stream. Without deltas, a retry of the model has no text to contradict. */
    private Multi<AgentEvent> storedEventsOf(ResponseView view) {
        return eventsOf(view, context.newReader())
                .filter(event -> event instanceof Stored || event instanceof AgentEvent.Ready);
    }

    private Multi<AgentEvent> eventsOf(ResponseView view, LogReader reader) {
        return reader.events(channels.watch(view.start().sessionId(), 0, reader), stored -> isShownWhole(stored, view));
    }

    private Uni<ResponseView> take(Caller caller, ResponseView view, AgentEvent event) {
        if (event instanceof Stored stored) {
            view.accept(stored);
            return lookAtRun(caller, view);
        }
        if (event instanceof AgentEvent.Ready) {
            view.catchUp();
            return lookAtRun(caller, view);
        }
        if (event instanceof AgentEvent.TextDelta delta) {
            view.accept(delta);
        }
        return Uni.createFrom().item(view);
    }

    private static boolean isShownWhole(Stored stored, ResponseView view) {
        Event event = stored.event();
        return event instanceof Event.SessionConfigured
                || event instanceof Event.ToolWaiting
                || (stored.seq() > view.start().seq()
                        && (event instanceof Event.AssistantMessage || event instanceof Event.RunEnd));
    }

    private Uni<ResponseView> lookAtRun(Caller caller, ResponseView view) {
        String runId = view.runId();
        return runId != null && view.mayWaitForPerson()
                ? runs.get(caller, runId)
                        .invoke(run -> view.pauseFor(run.waitingFor()))
                        .replaceWith(view)
                : Uni.createFrom().item(view);
    }
}
