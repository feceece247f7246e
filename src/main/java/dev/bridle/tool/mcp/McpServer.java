package dev.bridle.tool.mcp;

import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * A configured server, shared by every run. It is started when first needed and again whenever it is found dead;
 * starts that fail are spaced out.
 */
final class McpServer {
    private static final Logger LOG = Logger.getLogger(McpServer.class);

    /** Long enough for a package runner to download the server. */
    private static final Duration START_LIMIT = Duration.ofMinutes(2);

    private static final Duration LATER_WAIT = Duration.ofSeconds(2);
    private static final long MAX_PAUSE_SECONDS = 30;

    private final String name;
    private final ServerAddress address;
    private final Duration startWait;
    private @Nullable CompletableFuture<Connection> attempt;
    private @Nullable Connection newest;
    private @Nullable Connection lastOpened;
    private int failedStarts;
    private long nextStart;
    private long waitUntil;
    private boolean closed;

    McpServer(String name, ServerAddress address, Duration startWait) {
        this.name = name;
        this.address = address;
        this.startWait = startWait;
    }

    String name() {
        return name;
    }

    /** Never fails. A server that has died keeps its tools on offer, since a call starts it again. */
    synchronized Mono<List<McpSchema.Tool>> tools() {
        Mono<Connection> connecting = connection();
        if (lastOpened != null) {
            return Mono.just(lastOpened.tools());
        }
        return connecting
                .map(Connection::tools)
                .timeout(Duration.ofNanos(Math.max(1, waitUntil - System.nanoTime())))
                .onErrorReturn(List.of());
    }

    Mono<McpSchema.CallToolResult> call(String tool, Map<String, Object> arguments, Consumer<String> progress) {
        return connection()
                .flatMap(Connection::probe)
                .then(Mono.defer(this::connection))
                .flatMap(connection -> connection.call(tool, arguments, progress));
    }

    synchronized void close() {
        closed = true;
        if (newest != null) {
            newest.end("Bridle is stopping");
        }
    }

    /** The open connection, the one being opened, or the last failure while it is too soon to try again. */
    private synchronized Mono<Connection> connection() {
        CompletableFuture<Connection> current = attempt;
        if (current == null || (!closed && isSpent(current))) {
            waitUntil = System.nanoTime() + (current == null ? startWait : LATER_WAIT).toNanos();
            current = Mono.fromCallable(this::start)
                    .subscribeOn(Schedulers.boundedElastic())
                    .flatMap(started -> started.open(START_LIMIT.plus(startWait)))
                    .doOnNext(this::opened)
                    .doOnError(this::failed)
                    .toFuture();
            attempt = current;
        }
        return Mono.fromFuture(current, true);
    }

    private boolean isSpent(CompletableFuture<Connection> current) {
        return current.isCompletedExceptionally()
                ? System.nanoTime() - nextStart >= 0
                : current.isDone() && current.join().hasEnded();
    }

    private synchronized Connection start() throws IOException {
        if (closed) {
            throw new IOException("Bridle is stopping");
        }
        Connection started = new Connection(name, address);
        newest = started;
        return started;
    }

    private synchronized void opened(Connection connection) {
        lastOpened = connection;
        failedStarts = 0;
        connection.whenEnded().subscribe(cause -> warn("has ended, and is started again when it is needed", cause));
    }

    private synchronized void failed(Throwable failure) {
        long pause = Math.min(MAX_PAUSE_SECONDS, 1L << Math.min(failedStarts++, 5));
        nextStart = System.nanoTime() + Duration.ofSeconds(pause).toNanos();
        if (failedStarts == 1) {
            warn("is not available", Connection.causeOf(failure));
        }
    }

    private synchronized void warn(String state, String cause) {
        if (!closed) {
            LOG.warnf("MCP server %s %s: %s", name, state, cause);
        }
    }
}
