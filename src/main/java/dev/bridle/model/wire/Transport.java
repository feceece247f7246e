package dev.bridle.model.wire;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.tracing.TracingPolicy;
import java.time.Duration;

/**
 * The HTTP clients that all providers share. Each event loop has its own, since a connection stays on the loop that
 * opened it, and every chunk from another loop's would have to change threads.
 */
public record Transport(Vertx vertx, ThreadLocal<HttpClient> clients, Duration idleTimeout) {

    /** Each reply in progress holds a connection, and the default is five for a host. */
    private static final int CONNECTIONS_PER_HOST = 10_000;

    /** Shorter than the time after which common servers drop an idle connection without saying so. */
    private static final int KEEP_ALIVE_SECONDS = 30;

    public static Transport open(Vertx vertx, Duration connectTimeout, Duration idleTimeout) {
        HttpClientOptions options = new HttpClientOptions()
                .setConnectTimeout((int) Math.min(connectTimeout.toMillis(), Integer.MAX_VALUE))
                .setKeepAliveTimeout(KEEP_ALIVE_SECONDS)
                .setMaxChunkSize(64 << 10)
                .setMaxHeaderSize(64 << 10)
                // The chat span is the client span.
                .setTracingPolicy(TracingPolicy.IGNORE);
        PoolOptions pool = new PoolOptions().setHttp1MaxSize(CONNECTIONS_PER_HOST);
        return new Transport(vertx, ThreadLocal.withInitial(() -> vertx.createHttpClient(options, pool)), idleTimeout);
    }

    /** To be called on an event loop. */
    HttpClient client() {
        return clients.get();
    }
}
