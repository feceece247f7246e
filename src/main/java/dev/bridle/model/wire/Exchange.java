package dev.bridle.model.wire;

import dev.bridle.model.ModelErrorCode;
import dev.bridle.model.ModelFault;
import dev.bridle.store.internal.memory.JsonStream;
import io.netty.channel.ConnectTimeoutException;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.subscription.MultiEmitter;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.RequestOptions;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP request, and its response as a stream of bytes. All its state is touched on one Vert.x context, the caller's
 * where there is one, so it needs no lock and chunks reach the caller without changing threads.
 */
final class Exchange {
    private static final int MAX_ERROR_BYTES = 64 << 10;
    /** After a reply's end marker, how long its response may take to end so that the connection can be used again. */
    private static final long DRAIN_MILLIS = 1_000;

    private final Transport transport;
    private final Context context;
    private final BooleanSupplier replyIsComplete;
    private @Nullable HttpClientRequest request;
    /** Not captured by a callback, which would hold it in memory for as long as the reply streams. */
    private @Nullable JsonStream unsent;

    private long timer = -1;
    private long wroteNanos = System.nanoTime();
    private boolean over;
    private boolean responseEnded;

    Exchange(Transport transport, BooleanSupplier replyIsComplete) {
        this.transport = transport;
        this.context = transport.vertx().getOrCreateContext();
        this.replyIsComplete = replyIsComplete;
    }

    /**
     * The body of a successful response, beginning with an empty chunk when its head arrives. Anything else fails with a
     * {@link ModelFault}. To be subscribed to once, {@link #onContext}.
     */
    Multi<Buffer> send(RequestOptions options, JsonStream body) {
        unsent = body;
        return Multi.createFrom().emitter(out -> {
            out.onTermination(() -> onContext(this::close));
            if (!out.isCancelled()) {
                transport
                        .client()
                        .request(options)
                        .onFailure(cause -> broken(cause, out))
                        .onSuccess(opened -> write(opened, out));
            }
        });
    }

    /** When the provider last took a part of the request, as {@link System#nanoTime}. */
    long wroteNanos() {
        return wroteNanos;
    }

    void onContext(Runnable action) {
        if (Context.isOnEventLoopThread() && context.equals(Vertx.currentContext())) {
            action.run();
        } else {
            context.runOnContext(nothing -> action.run());
        }
    }

    private void write(HttpClientRequest opened, MultiEmitter<? super Buffer> out) {
        JsonStream body = Objects.requireNonNull(unsent);
        unsent = null;
        request = opened;
        // A failure also reaches the response; without a handler here it would be logged as well.
        opened.exceptionHandler(reported -> {});
        if (over) {
            opened.reset();
            return;
        }
        opened.response().onFailure(cause -> broken(cause, out)).onSuccess(response -> {
            if (response.statusCode() / 100 == 2) {
                readBody(response, out);
            } else {
                readRefusal(response, out);
            }
        });
        RequestBodies.send(body, opened, context, () -> wroteNanos = System.nanoTime());
    }

    private void readBody(HttpClientResponse response, MultiEmitter<? super Buffer> out) {
        response.exceptionHandler(cause -> broken(cause, out));
        response.handler(out::emit);
        response.endHandler(nothing -> ended(out::complete));
        out.emit(Buffer.buffer(0));
    }

    /** The status says enough, so a body that is long, broken or slow counts as far as it came. */
    private void readRefusal(HttpClientResponse response, MultiEmitter<? super Buffer> out) {
        Buffer body = Buffer.buffer();
        Runnable refuse = () -> {
            if (!over) {
                out.fail(ProviderErrors.ofResponse(response.statusCode(), body.toString(), response.headers()));
            }
        };
        timer = transport.vertx().setTimer(1 + transport.idleTimeout().toMillis() / 2, id -> refuse.run());
        response.exceptionHandler(cause -> refuse.run());
        response.handler(chunk -> {
            if (body.appendBuffer(chunk).length() > MAX_ERROR_BYTES) {
                refuse.run();
            }
        });
        response.endHandler(nothing -> ended(refuse));
    }

    private void ended(Runnable then) {
        responseEnded = true;
        transport.vertx().cancelTimer(timer);
        then.run();
    }

    private void broken(Throwable cause, MultiEmitter<? super Buffer> out) {
        if (!over) {
            ModelErrorCode code = cause instanceof ConnectTimeoutException
                    ? ModelErrorCode.MODEL_TIMEOUT
                    : ModelErrorCode.MODEL_OVERLOADED;
            out.fail(new ModelFault(code, "The connection to the provider failed: " + cause.getMessage()));
        }
    }

    private void close() {
        over = true;
        transport.vertx().cancelTimer(timer);
        HttpClientRequest open = request;
        if (open == null || responseEnded) {
            return;
        }
        if (replyIsComplete.getAsBoolean()) {
            timer = transport.vertx().setTimer(DRAIN_MILLIS, id -> open.reset());
        } else {
            open.reset();
        }
    }
}
