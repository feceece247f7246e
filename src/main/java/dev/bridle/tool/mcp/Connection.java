package dev.bridle.tool.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.schema.Json;
import io.smallrye.mutiny.Uni;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.adapter.JdkFlowAdapter;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** A server from its start to its end, in whichever revision it speaks. A server that ends gets a new connection. */
final class Connection {
    /** How long a way to connect may keep silent before the next is tried. */
    private static final Duration PROBE_WAIT = Duration.ofSeconds(5);

    private final String name;
    private final ServerConfig config;
    private final Consumer<String> onProblem;
    private final CompletableFuture<String> ended = new CompletableFuture<>();
    private volatile @Nullable Client client;
    private volatile JsonNode self = Json.object();
    private volatile boolean toolsChanged;
    private volatile boolean watches;
    private volatile boolean sessionLost;

    Connection(String name, ServerConfig config, Consumer<String> onProblem) {
        this.name = name;
        this.config = config;
        this.onProblem = onProblem;
    }

    /** Finds the revision, and for a URL the transport. If that fails, the connection is ended. */
    Uni<JsonNode> open(Supplier<HttpEndpoint> endpoint) {
        Mono<JsonNode> opening = Mono.fromCallable(() -> config.address() instanceof ServerAddress.Stdio stdio
                        ? overStdio(stdio)
                        : overHttp(endpoint.get()))
                .subscribeOn(Schedulers.boundedElastic())
                .flatMap(way -> way);
        return whileAlive(opening.doOnNext(found -> self = found))
                .onFailure()
                .invoke(failure -> end(McpFailure.causeOf(failure)));
    }

    boolean declaresTools() {
        return self.path("capabilities").hasNonNull("tools");
    }

    String instructions() {
        return self.path("instructions").asText("").strip();
    }

    /** Whether the tools may have changed since {@link #watchTools}. */
    boolean toolsChanged() {
        return toolsChanged;
    }

    /** To be called before each listing. A watch that ends counts as a change, since it may have missed one. */
    void watchTools() {
        toolsChanged = false;
        if (!watches) {
            watches = true;
            client().toolChanges()
                    .takeUntilOther(Mono.fromFuture(ended, true))
                    .onErrorComplete()
                    .subscribe(change -> toolsChanged = true, null, () -> {
                        watches = false;
                        toolsChanged = true;
                    });
        }
    }

    Uni<JsonNode> listTools(@Nullable String cursor) {
        return whileAlive(Mono.defer(() -> client().listTools(cursor)));
    }

    Uni<JsonNode> call(Client.Call call) {
        return whileAlive(Mono.defer(() -> client().call(call)));
    }

    /** When the session is lost, other open calls are left to their own answers, which say whether they ran. */
    boolean hasEnded() {
        return sessionLost || ended.isDone();
    }

    /** Gives the cause, once there is one. */
    CompletionStage<String> whenEnded() {
        return ended;
    }

    void end(String cause) {
        ended.complete(cause);
    }

    /** The handshake comes first, because some older programs exit, or stop answering, at any other first message. */
    private Mono<JsonNode> overStdio(ServerAddress.Stdio address) throws IOException {
        StdioTransport transport = new StdioTransport(name, ServerProcess.start(address), this::end);
        whenEnded().thenRun(() -> transport.closeGracefully().subscribe());
        return attempt(() -> new SessionClient(transport, config.elicits()))
                .onErrorResume(refusal -> attempt(() -> new StatelessClient(transport, config.elicits(), onProblem))
                        .onErrorMap(other -> refusal));
    }

    /** A URL may be of another transport than its entry says. If none works, the likeliest says why. */
    private Mono<JsonNode> overHttp(HttpEndpoint endpoint) {
        Mono<JsonNode> stateless = attempt(() -> new StatelessClient(endpoint.stateless(), config.elicits(), onProblem))
                .timeout(PROBE_WAIT);
        Mono<JsonNode> streamable =
                attempt(() -> new SessionClient(new StreamableTransport(endpoint), config.elicits()));
        Mono<JsonNode> sse = attempt(() -> new SessionClient(endpoint.sse(), config.elicits()))
                .timeout(PROBE_WAIT, Mono.error(() -> new McpFailure(McpFailure.NO_ANSWER)));
        Mono<JsonNode> current = stateless.onErrorResume(
                failure -> !(McpFailure.of(failure) instanceof McpFailure.NoToken), older -> streamable);
        boolean saysSse = config.address() instanceof ServerAddress.Http http && http.sse();
        return (saysSse ? sse : current)
                .onErrorResume(
                        failure -> saysSse || McpFailure.of(failure).getClass() == McpFailure.Refused.class,
                        failure -> (saysSse ? current : sse).onErrorMap(other -> failure));
    }

    /** A way that fails is closed at once, and the one that works at the end. */
    private Mono<JsonNode> attempt(Supplier<Client> way) {
        return Mono.using(
                way::get,
                tried -> tried.open().doOnNext(found -> client = tried),
                tried -> {
                    if (tried.equals(client)) {
                        whenEnded().thenRun(tried::close);
                        tried.watchServer()
                                .takeUntilOther(Mono.fromFuture(ended, true))
                                .subscribe(null, gone -> end(McpFailure.causeOf(gone)));
                    } else if (config.address() instanceof ServerAddress.Http) {
                        tried.close();
                    }
                },
                false);
    }

    private Client client() {
        return Objects.requireNonNull(client);
    }

    private Uni<JsonNode> whileAlive(Mono<JsonNode> request) {
        return Uni.createFrom()
                .publisher(JdkFlowAdapter.publisherToFlowPublisher(Mono.firstWithSignal(
                                Mono.fromFuture(ended, true).flatMap(cause -> Mono.error(new McpFailure(cause))),
                                request)
                        .onErrorMap(McpFailure::of)
                        .doOnError(McpFailure.SessionLost.class, lost -> sessionLost = true)));
    }
}
