package dev.bridle.api.internal.request;

import dev.bridle.session.internal.content.ContentStore;
import dev.bridle.session.internal.watch.LogReader;
import dev.bridle.store.Database;
import dev.bridle.store.internal.memory.Budgets;
import io.netty.channel.Channel;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Context;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jboss.logging.Logger;

/** Sends what is read from a log no faster than the client takes it. */
@Singleton
public final class Downloads {
    private static final Logger LOG = Logger.getLogger(Downloads.class);

    private final Database database;
    private final ContentStore contents;
    private final Budgets budgets;

    Downloads(Database database, ContentStore contents, Budgets budgets) {
        this.database = database;
        this.contents = contents;
        this.budgets = budgets;
    }

    /** Netty's channel, since Vert.x closes a connection only after what is unsent, and has no streamed message. */
    public static Channel channelOf(HttpServerRequest request) {
        return ((ConnectionBase) request.connection()).channel();
    }

    /** Runs a task in the Vert.x context of the request's connection. */
    public static Executor eventLoopOf(HttpServerRequest request) {
        Context context = ((ConnectionBase) request.connection()).getContext();
        return task -> context.runOnContext(nothing -> task.run());
    }

    /** A reader for the client at this WebSocket. */
    public LogReader readerFor(Channel channel) {
        return new LogReader(database, contents, budgets, () -> abort(channel));
    }

    public LogReader readerFor(HttpServerRequest request) {
        return new LogReader(database, contents, budgets, () -> abort(request));
    }

    /**
     * Answers with the bytes, which are JSON unless the response has a type. A failure before the first byte fails the
     * result, and a later one breaks the response off.
     */
    public Uni<Void> send(RoutingContext context, Function<LogReader, Multi<Buffer>> body) {
        HttpServerRequest request = context.request();
        HttpServerResponse response = context.response();
        Executor eventLoop = channelOf(request).eventLoop();
        return body.apply(readerFor(request))
                .onItem()
                .transformToUniAndConcatenate(bytes -> Uni.createFrom()
                        .completionStage(() -> write(response, bytes))
                        .runSubscriptionOn(eventLoop))
                .onItem()
                .ignoreAsUni()
                .emitOn(eventLoop)
                .invoke(() -> response.end())
                .onFailure(failure -> response.headWritten())
                .recoverWithItem(failure -> {
                    LOG.debug("A response was broken off", failure);
                    abort(request);
                    return null;
                });
    }

    private static CompletionStage<Void> write(HttpServerResponse response, Buffer bytes) {
        if (!response.headWritten()) {
            response.setChunked(true);
            if (!response.headers().contains(HttpHeaders.CONTENT_TYPE)) {
                response.putHeader(HttpHeaders.CONTENT_TYPE, "application/json;charset=UTF-8");
            }
        }
        return response.write(bytes).toCompletionStage();
    }

    private static boolean abort(HttpServerRequest request) {
        return request.version() == HttpVersion.HTTP_2 ? request.response().reset() : abort(channelOf(request));
    }

    private static boolean abort(Channel channel) {
        channel.eventLoop().execute(() -> channel.unsafe().close(channel.voidPromise()));
        return true;
    }
}
