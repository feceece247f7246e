package dev.bridle.api.internal.openai;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.api.Refusal;
import dev.bridle.api.internal.request.Downloads;
import dev.bridle.api.internal.request.ServerSentEvents;
import dev.bridle.context.Agents;
import dev.bridle.schema.Block;
import dev.bridle.schema.Message;
import dev.bridle.schema.Rejected;
import dev.bridle.session.Caller;
import dev.bridle.session.internal.access.Permissions;
import dev.bridle.session.internal.driver.NodeContext;
import dev.bridle.session.internal.runs.Bookmarks;
import dev.bridle.session.internal.runs.Bookmarks.Bookmark;
import dev.bridle.session.internal.runs.LogPlace;
import dev.bridle.session.internal.runs.UnansweredCalls;
import dev.bridle.store.internal.Once;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/** Carries a request from its commit to its last byte. */
@Singleton
final class Responder {
    private static final Logger LOG = Logger.getLogger(Responder.class);

    private static final long KEEP_ALIVE_NANOS = ServerSentEvents.KEEP_ALIVE.toNanos();

    private final Conversations conversations;
    private final ResponseLogs logs;
    private final RepeatedRequests repeats;
    private final Bookmarks bookmarks;
    private final Downloads downloads;
    private final Agents agents;
    private final NodeContext node;

    Responder(
            Conversations conversations,
            ResponseLogs logs,
            RepeatedRequests repeats,
            Bookmarks bookmarks,
            Downloads downloads,
            Agents agents,
            NodeContext node) {
        this.conversations = conversations;
        this.logs = logs;
        this.repeats = repeats;
        this.bookmarks = bookmarks;
        this.downloads = downloads;
        this.agents = agents;
        this.node = node;
    }

    /** It reads and hashes the whole body, so it is for a thread that may block. */
    Uni<Void> answer(OpenAiRequest request, RoutingContext http) {
        if (!agents.names().contains(request.agent())) {
            throw OpenAiErrors.noSuchModel(
                    request.agent(), request.caller().rights().usable(agents.names()));
        }
        Permissions.checkUse(request.caller(), request.agent());
        HistoryHashes history = new HistoryHashes(request);
        // The commit goes on after a client has left.
        Uni<Conversations.Opened> opened = Once.of(conversations.open(request, history));
        AtomicBoolean answered = new AtomicBoolean();
        return opened.chain(open -> deliver(request, history, open, http, answered))
                .onTermination()
                .invoke(() -> {
                    if (!answered.get()) {
                        opened.chain(open -> afterLeaving(
                                        request,
                                        history,
                                        open.place(),
                                        http.response().headWritten()))
                                .subscribe()
                                .with(done -> {}, problem -> LOG.debug("A request ended without an answer", problem));
                    }
                });
    }

    /** Sends a response's events from its start. {@code beforeEnd} is done before the last of them. */
    Uni<Void> stream(
            Caller caller, ResponseView view, Encoder encoder, RoutingContext http, Supplier<Uni<?>> beforeEnd) {
        ServerSentEvents.putHeaders(http.response());
        ScheduledExecutorService eventLoop = Downloads.channelOf(http.request()).eventLoop();
        AtomicLong lastWrite = new AtomicLong(System.nanoTime());
        return downloads.send(
                http,
                reader -> logs.stream(caller, view, reader, eventLoop)
                        .map(same -> {
                            checkOpen(http.response());
                            String events = encoder.progress(view);
                            return events.isEmpty() && System.nanoTime() - lastWrite.get() > KEEP_ALIVE_NANOS
                                    ? ServerSentEvents.EMPTY_COMMENT
                                    : events;
                        })
                        .filter(events -> !events.isEmpty())
                        .onCompletion()
                        .switchTo(() ->
                                beforeEnd.get().map(done -> encoder.end(view)).toMulti())
                        .map(events -> {
                            lastWrite.set(System.nanoTime());
                            return Buffer.buffer(events);
                        }));
    }

    private Uni<Void> deliver(
            OpenAiRequest request,
            HistoryHashes history,
            Conversations.Opened open,
            RoutingContext http,
            AtomicBoolean answered) {
        Caller caller = request.caller();
        Encoder encoder = request.isChat() ? new ChatEncoder(request.body()) : new ResponsesEncoder(open.note());
        ResponseView view = logs.newView(open.place(), request.agent());
        // The next request may come the moment that the client has this answer, so the bookmarks go first.
        Supplier<Uni<?>> remember = () -> bookmarks
                .put(caller.user(), bookmarksOf(request, history, view))
                .onFailure()
                .invoke(problem -> LOG.warnf("An answer was not bookmarked: %s", problem.getMessage()))
                .onFailure()
                .recoverWithNull()
                .invoke(() -> answered.set(!http.response().closed()));
        if (request.streams()) {
            return stream(caller, view, encoder, http, remember);
        }
        if (request.inBackground()) {
            return logs.read(caller, open.place())
                    .invoke(() -> answered.set(true))
                    .chain(begun -> send(http, encoder.whole(begun)));
        }
        return logs.awaitEnd(caller, view).call(remember).chain(() -> {
            Refusal error = encoder.errorOf(view);
            if (error == null) {
                return send(http, encoder.whole(view));
            }
            http.response()
                    .setStatusCode(error.status())
                    .putHeader("X-Should-Retry", Boolean.toString(OpenAiErrors.isRetryable(error)));
            return send(http, OpenAiErrors.body(error));
        });
    }

    Uni<Void> send(RoutingContext http, JsonNode body) {
        return downloads.send(http, reader -> Multi.createFrom().item(Buffer.buffer(body.toString())));
    }

    private List<Bookmark> bookmarksOf(OpenAiRequest request, HistoryHashes history, ResponseView view) {
        LogPlace place = view.start();
        Refusal failure = view.failure();
        List<Block> echo = new ArrayList<>(view.calls());
        echo.add(Block.text(view.text(0)));
        List<String> names = new ArrayList<>(history.namesOf(Message.assistant(echo)));
        if (!request.isChat() && view.calls().isEmpty()) {
            names.addAll(history.namesOf(Message.assistant(ResponseIds.ofMessage(place))));
        }
        if (failure != null || view.brokeOff()) {
            names.add(history.nameOfBroken());
        }
        List<Bookmark> marks = new ArrayList<>();
        names.forEach(name -> marks.add(bookmarks.mark(name, place, history.note())));
        if (!view.calls().isEmpty()) {
            marks.add(UnansweredCalls.mark(bookmarks, view.end(), Objects.requireNonNull(view.runId())));
        }
        if (failure != null && failure.status() >= 429) {
            marks.add(repeats.unanswered(request, place));
        }
        return marks;
    }

    /**
     * Closing a stream is how these protocols cancel. A client that leaves before the first byte may only have timed out, so
     * its run goes on for the retry to find. Neither does a node that shuts down cancel anything.
     */
    private Uni<?> afterLeaving(OpenAiRequest request, HistoryHashes history, LogPlace place, boolean hadBytes) {
        String user = request.caller().user();
        if (!request.streams() || !hadBytes) {
            return bookmarks.put(user, List.of(repeats.unanswered(request, place)));
        }
        Uni<Void> marked = bookmarks.put(user, List.of(bookmarks.mark(history.nameOfBroken(), place, history.note())));
        return request.inBackground() || !node.takesWork()
                ? marked
                : marked.call(
                        () -> logs.read(request.caller(), place).chain(view -> logs.cancel(request.caller(), view)));
    }

    private static void checkOpen(HttpServerResponse response) {
        if (response.closed()) {
            throw new Rejected(Rejected.Kind.CONFLICT, "CLIENT_GONE", "The client has closed its connection.");
        }
    }
}
