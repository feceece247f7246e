package dev.bridle.tool.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.schema.Ids;
import dev.bridle.schema.Json;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpClientSession;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpError;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * The revisions before 2026-07-28, which begin with a handshake. It uses the SDK's session and not its typed client,
 * which refuses a whole listing or result for one odd entry, and follows a cursor without end.
 */
final class SessionClient implements Client {
    private static final String VERSION = "2025-11-25";
    private static final int MAX_OPEN_CALLS = 1_000;
    private static final Duration PING_PAUSE = Duration.ofSeconds(3);

    private final McpClientTransport transport;
    private final McpClientSession session;
    private final boolean elicits;
    private final Map<String, OpenCall> calls = new ConcurrentHashMap<>();
    private final Sinks.Many<Object> changes = Sinks.many().multicast().directBestEffort();

    SessionClient(McpClientTransport transport, boolean elicits) {
        this.transport = transport;
        this.elicits = elicits;
        session = new McpClientSession(
                NO_LIMIT,
                new CancellingTransport(transport),
                Map.<String, McpClientSession.RequestHandler<?>>of(
                        "ping",
                        params -> Mono.just(Map.of()),
                        "elicitation/create",
                        params -> elicit(params).cast(Object.class)),
                Map.<String, McpClientSession.NotificationHandler>of(
                        "notifications/tools/list_changed",
                                params -> Mono.fromRunnable(() -> changes.tryEmitNext(this)),
                        "notifications/progress", params -> Mono.fromRunnable(() -> progressed(Messages.tree(params))),
                        "notifications/message", params -> Mono.empty()),
                connecting -> connecting.onErrorComplete());
    }

    @Override
    public Mono<JsonNode> open() {
        Map<String, ?> hello = Map.of(
                "protocolVersion",
                VERSION,
                "clientInfo",
                Map.of("name", "bridle", "version", "1"),
                "capabilities",
                elicits ? Map.of("elicitation", Map.of()) : Map.of());
        return request("initialize", hello)
                .delayUntil(self -> session.sendNotification("notifications/initialized", null));
    }

    @Override
    public Mono<JsonNode> listTools(@Nullable String cursor) {
        return request("tools/list", cursor == null ? Map.of() : Map.of("cursor", cursor));
    }

    @Override
    public Flux<?> toolChanges() {
        return changes.asFlux()
                .takeUntilOther(transport instanceof StreamableTransport http ? http.listen() : Mono.never());
    }

    @Override
    public Mono<JsonNode> call(Call call) {
        String state = call.requestState();
        if (state != null) {
            OpenCall open = calls.get(state);
            return open == null ? Mono.error(new McpFailure("it no longer waits for the answer")) : open.resume(call);
        }
        if (calls.size() >= MAX_OPEN_CALLS) {
            return Mono.error(new McpFailure.Refused("it has " + MAX_OPEN_CALLS + " calls open"));
        }
        String token = Ids.random("call");
        ObjectNode params = Json.object().put("name", call.tool().name()).set("arguments", call.arguments());
        params.set("_meta", call.meta().deepCopy().put("progressToken", token));
        OpenCall open = new OpenCall(token, call, () -> calls.remove(token));
        calls.put(token, open);
        return open.start(CancellingTransport.cancellable(request("tools/call", params)));
    }

    /** The SDK's SSE transport keeps silent when its stream breaks. A slow or refusing server is still there. */
    @Override
    public Mono<Void> watchServer() {
        return transport instanceof StdioTransport || transport instanceof StreamableTransport
                ? Mono.never()
                : Mono.defer(() -> request("ping", Map.of()))
                        .timeout(PING_PAUSE, Mono.empty())
                        .onErrorComplete(McpError.class)
                        .delaySubscription(PING_PAUSE)
                        .repeat()
                        .then();
    }

    @Override
    public void close() {
        transport.closeGracefully().onErrorComplete().subscribe();
    }

    private Mono<JsonNode> request(String method, Object params) {
        return session.sendRequest(method, params, new TypeRef<JsonNode>() {});
    }

    private void progressed(JsonNode progress) {
        Optional.ofNullable(calls.get(progress.path("progressToken").asText())).ifPresent(call -> call.show(progress));
    }

    /** All users share a server, so a request that could belong to either of two calls is put to nobody. */
    private Mono<JsonNode> elicit(Object params) {
        JsonNode form = Messages.tree(params);
        List<OpenCall> candidates = calls.entrySet().stream()
                .filter(call -> call.getKey()
                        .equals(form.path(StreamableTransport.CALL_TOKEN).asText(call.getKey())))
                .map(Map.Entry::getValue)
                .filter(OpenCall::isRunning)
                .toList();
        return elicits && candidates.size() == 1 ? candidates.get(0).ask(form) : Mono.just(OpenCall.unanswered());
    }
}
