package dev.bridle.tool.mcp;

import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCNotification;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import reactor.core.publisher.Mono;

/**
 * Tells the server when a call is given up, so that a cancel or a timeout stops the work. The SDK does not, and only a
 * transport sees the id of a request.
 */
record CancellingTransport(McpClientTransport transport) implements McpClientTransport {

    /** Travels in a call's context, and is given the notice that would cancel the call. */
    private record Cancellation(AtomicReference<Mono<Void>> notice) {}

    static <T> Mono<T> cancellable(Mono<T> call) {
        return Mono.defer(() -> {
            AtomicReference<Mono<Void>> notice = new AtomicReference<>(Mono.empty());
            return call.contextWrite(context -> context.put(Cancellation.class, new Cancellation(notice)))
                    .doOnTerminate(() -> notice.set(Mono.empty()))
                    .doOnCancel(() ->
                            notice.getAndSet(Mono.empty()).onErrorComplete().subscribe());
        });
    }

    @Override
    public Mono<Void> sendMessage(JSONRPCMessage message) {
        return Mono.deferContextual(context -> {
            if (message instanceof JSONRPCRequest request && request.method().equals("tools/call")) {
                JSONRPCMessage cancelled =
                        new JSONRPCNotification("notifications/cancelled", Map.of("requestId", request.id()));
                context.<Cancellation>getOrEmpty(Cancellation.class)
                        .ifPresent(cancellation -> cancellation
                                .notice()
                                .set(Mono.defer(() -> transport.sendMessage(cancelled))
                                        .contextWrite(context)));
            }
            return transport.sendMessage(message);
        });
    }

    @Override
    public Mono<Void> connect(Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> handler) {
        return transport.connect(handler);
    }

    @Override
    public void setExceptionHandler(Consumer<Throwable> handler) {
        transport.setExceptionHandler(handler);
    }

    @Override
    public Mono<Void> closeGracefully() {
        return transport.closeGracefully();
    }

    @Override
    public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
        return transport.unmarshalFrom(data, type);
    }

    @Override
    public List<String> protocolVersions() {
        return transport.protocolVersions();
    }
}
