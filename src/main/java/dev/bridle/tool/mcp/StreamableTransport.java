package dev.bridle.tool.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.schema.Json;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import java.io.IOException;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import reactor.core.publisher.Mono;

/**
 * Streamable HTTP before 2026-07-28. The SDK's own transport does not resume a response that the server ends early, as
 * the protocol lets it, and leaves a call open when its stream breaks.
 */
final class StreamableTransport implements McpClientTransport {
    /** Added to a server's request that comes in the response to a call: that call's progress token. */
    static final String CALL_TOKEN = "dev.bridle/during";

    private static final String SESSION = "Mcp-Session-Id";

    /** The protocol says 404 for a session that is gone, but many servers say 400. */
    private static final Pattern NO_SESSION = Pattern.compile("(?i)session|not initialized");

    private final HttpEndpoint endpoint;
    private final Map<String, String> sessionHeaders = new ConcurrentHashMap<>();
    private final Map<JsonNode, CompletableFuture<Boolean>> unanswered = new ConcurrentHashMap<>();
    private volatile Consumer<JSONRPCMessage> inbox = message -> {};

    StreamableTransport(HttpEndpoint endpoint) {
        this.endpoint = endpoint;
    }

    @Override
    public Mono<Void> connect(Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> handler) {
        return Mono.fromRunnable(
                () -> inbox = message -> handler.apply(Mono.just(message)).subscribe());
    }

    @Override
    public Mono<Void> sendMessage(JSONRPCMessage message) {
        JsonNode sent = Messages.tree(message);
        EventParser events = new EventParser(data -> receive(data, sent));
        Mono<Void> post = exchange("POST", Map.of(), Json.write(sent), events);
        if (!(message instanceof McpSchema.JSONRPCRequest)) {
            // A request that is withdrawn gets no answer.
            settle(sent.at("/params/requestId"));
            return post;
        }
        CompletableFuture<Boolean> settled = new CompletableFuture<>();
        unanswered.put(sent.path("id"), settled);
        return post.then(Mono.defer(() -> settled.isDone() ? Mono.empty() : resume(events)))
                .takeUntilOther(Mono.fromFuture(settled, true))
                .doFinally(signal -> unanswered.remove(sent.path("id")));
    }

    /** Receives what belongs to no request, until that stream ends. */
    Mono<Void> listen() {
        return exchange("GET", Map.of(), "", new EventParser(data -> receive(data, Json.object())));
    }

    @Override
    public Mono<Void> closeGracefully() {
        unanswered.keySet().forEach(this::settle);
        return sessionHeaders.containsKey(SESSION)
                ? exchange("DELETE", Map.of(), "", new EventParser(data -> {})).timeout(Duration.ofSeconds(2))
                : Mono.empty();
    }

    @Override
    public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
        return Messages.JSON.convertValue(data, type);
    }

    private Mono<Void> resume(EventParser events) {
        return Mono.defer(() -> {
                    String lastId = events.lastId();
                    return lastId == null
                            ? Mono.<Void>error(new McpFailure("its response held no answer"))
                            : exchange("GET", Map.of("Last-Event-ID", lastId), "", events)
                                    .delaySubscription(events.retry());
                })
                // The call has begun, so this is no refusal.
                .onErrorMap(failure -> new McpFailure(McpFailure.causeOf(failure)))
                .repeat()
                .then();
    }

    private Mono<Void> exchange(String method, Map<String, String> own, String body, EventParser events) {
        Map<String, String> headers = new HashMap<>(sessionHeaders);
        headers.putAll(own);
        headers.put("Accept", body.isEmpty() ? "text/event-stream" : "application/json, text/event-stream");
        return endpoint.send(method, headers, body).flatMap(response -> {
            int status = response.statusCode();
            if (status == 200
                    && response.headers().firstValue("Content-Type").orElse("").contains("text/event-stream")) {
                keepSession(response.headers());
                return HttpEndpoint.bytes(response)
                        .doOnNext(events::feed)
                        .doOnComplete(events::end)
                        .then();
            }
            return HttpEndpoint.text(response).flatMap(text -> {
                if (status / 100 == 2) {
                    keepSession(response.headers());
                    events.onData().accept(text);
                    return Mono.empty();
                }
                if (status == 405 && own.isEmpty() && method.equals("GET")) {
                    return Mono.never();
                }
                boolean lost = status == 404
                        || (status == 400 && NO_SESSION.matcher(text).find());
                return Mono.error(
                        lost && headers.containsKey(SESSION)
                                ? new McpFailure.SessionLost()
                                : McpFailure.ofStatus(status, text));
            });
        });
    }

    private void keepSession(HttpHeaders headers) {
        headers.firstValue(SESSION).ifPresent(id -> sessionHeaders.putIfAbsent(SESSION, id));
    }

    private void receive(String data, JsonNode sent) {
        JsonNode parsed = Messages.parse(data);
        for (JsonNode message : parsed.isArray() ? parsed : List.of(parsed)) {
            JsonNode version = message.at("/result/protocolVersion");
            if (version.isTextual()) {
                sessionHeaders.putIfAbsent("MCP-Protocol-Version", version.asText());
            }
            if (message.has("id") && message.get("params") instanceof ObjectNode params) {
                params.put(CALL_TOKEN, sent.at("/params/_meta/progressToken").textValue());
            }
            try {
                inbox.accept(McpSchema.deserializeJsonRpcMessage(Messages.JSON, message.toString()));
            } catch (IOException | RuntimeException notAMessage) {
                continue;
            }
            if (!message.has("method")) {
                settle(message.path("id"));
            }
        }
    }

    private void settle(JsonNode id) {
        Optional.ofNullable(unanswered.get(id)).ifPresent(request -> request.complete(true));
    }
}
