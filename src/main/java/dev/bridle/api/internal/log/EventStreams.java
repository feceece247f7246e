package dev.bridle.api.internal.log;

import dev.bridle.agent.Stored;
import dev.bridle.api.internal.request.Downloads;
import dev.bridle.api.internal.request.ServerSentEvents;
import dev.bridle.session.Frame;
import dev.bridle.session.internal.concurrent.Ticks;
import dev.bridle.session.internal.watch.Channels;
import dev.bridle.session.internal.watch.LogReader;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;

/** A session's events as server-sent events: what the WebSocket sends, with a stored event's seq as its id. */
@Singleton
final class EventStreams {
    private final Channels channels;
    private final Downloads downloads;

    EventStreams(Channels channels, Downloads downloads) {
        this.channels = channels;
        this.downloads = downloads;
    }

    Uni<Void> send(RoutingContext request, String user, String sessionId, long after) {
        ServerSentEvents.putHeaders(request.response());
        Multi<Multi<Buffer>> comments =
                Ticks.every(ServerSentEvents.KEEP_ALIVE).map(tick -> text(ServerSentEvents.EMPTY_COMMENT));
        Runnable forget = channels.onSignOut(user, () -> request.response().reset());
        return downloads
                .send(
                        request,
                        reader -> Multi.createBy()
                                .merging()
                                .withRequests(1)
                                .streams(
                                        channels.watch(sessionId, after, reader).map(frame -> message(frame, reader)),
                                        comments)
                                .onItem()
                                .transformToMultiAndConcatenate(message -> message))
                .onTermination()
                .invoke(forget);
    }

    private static Multi<Buffer> message(Frame frame, LogReader reader) {
        String start = (frame.event() instanceof Stored stored ? "id: " + stored.seq() + "\n" : "") + "data: ";
        return LogReader.isSmall(frame)
                ? text(start + frame.json() + "\n\n")
                : Multi.createBy().concatenating().streams(text(start), reader.bytes(frame), text("\n\n"));
    }

    private static Multi<Buffer> text(String text) {
        return Multi.createFrom().item(Buffer.buffer(text));
    }
}
