package dev.bridle.tool.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.schema.Json;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCMessage;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.client.McpAsyncClient;
import io.modelcontextprotocol.modern.client.McpClient;
import io.modelcontextprotocol.modern.client.SubscriptionEvent;
import io.modelcontextprotocol.modern.client.transport.McpClientTransport;
import io.modelcontextprotocol.modern.client.transport.McpTransportRequest;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Revision 2026-07-28, in which each request stands alone. */
final class StatelessClient implements Client {
    private static final int MAX_ROUNDS = 10;
    private static final Duration ROUND_PAUSE = Duration.ofMillis(100);

    private final McpAsyncClient client;
    private final boolean elicits;
    private volatile boolean announcesChanges;

    StatelessClient(McpClientTransport transport, boolean elicits, Consumer<String> onProblem) {
        this.elicits = elicits;
        client = McpClient.async(new ListingFilter(transport, onProblem))
                .clientInfo(McpSchema.Implementation.builder("bridle", "1").build())
                .jsonMapper(Messages.JSON)
                .roundTimeout(NO_LIMIT)
                .build();
    }

    @Override
    public Mono<JsonNode> open() {
        return client.discover().map(Messages::tree).handle((self, sink) -> {
            JsonNode versions = self.path("supportedVersions");
            announcesChanges = self.at("/capabilities/tools/listChanged").asBoolean();
            if (versions.valueStream().anyMatch(version -> version.asText().equals("2026-07-28"))) {
                sink.next(self);
            } else {
                sink.error(new McpFailure.Refused("it speaks " + versions));
            }
        });
    }

    @Override
    public Mono<JsonNode> listTools(@Nullable String cursor) {
        return (cursor == null ? client.tools() : client.tools().cursor(cursor))
                .list()
                .map(Messages::tree);
    }

    @Override
    public Flux<?> toolChanges() {
        return announcesChanges
                ? client.listen().toolsChanged().events().ofType(SubscriptionEvent.ToolsListChanged.class)
                : Flux.never();
    }

    @Override
    public Mono<JsonNode> call(Call call) {
        return round(call, call.requestState(), call.inputResponses(), 1);
    }

    /** One round at a time, since the SDK would hold the call in memory while a person answers. */
    private Mono<JsonNode> round(Call call, @Nullable String state, JsonNode answers, int number) {
        McpAsyncClient.ToolSpec request = client.tool(
                        Messages.JSON.convertValue(call.tool().entry(), McpSchema.Tool.class))
                .arguments(Messages.map(call.arguments()))
                .meta(Messages.map(call.meta()))
                .progress(progress -> Mono.fromRunnable(() -> call.onProgress().accept(Messages.tree(progress))));
        request = state == null ? request : request.requestState(state);
        request = answers.isEmpty() ? request : request.inputResponses(Messages.map(answers));
        // The handler is never called; having one declares the capability.
        request = elicits ? request.formElicitation(form -> Mono.empty()) : request;
        return request.callOnce().map(Messages::tree).flatMap(result -> {
            if (!result.hasNonNull("requestState")
                    || !result.path("inputRequests").isEmpty()) {
                return Mono.just(result);
            }
            return number == MAX_ROUNDS
                    ? Mono.error(new McpFailure("it asked for the call again and again"))
                    : round(call, result.get("requestState").asText(), Json.object(), number + 1)
                            .delaySubscription(ROUND_PAUSE);
        });
    }

    /** Takes out of a listing the entries that the SDK cannot read, since it would refuse the whole for one. */
    private record ListingFilter(McpClientTransport transport, Consumer<String> onProblem)
            implements McpClientTransport {
        @Override
        public Flux<JSONRPCMessage> exchange(McpTransportRequest request) {
            return transport.exchange(request).map(message -> {
                if (request.method().equals("tools/list")
                        && message instanceof JSONRPCResponse response
                        && Messages.tree(response.result()) instanceof ObjectNode page) {
                    List<JsonNode> readable = page.path("tools")
                            .valueStream()
                            .filter(this::isReadable)
                            .toList();
                    page.putArray("tools").addAll(readable);
                    return JSONRPCResponse.result(response.id(), Messages.map(page));
                }
                return message;
            });
        }

        @Override
        public boolean mirrorsToolParams() {
            return transport.mirrorsToolParams();
        }

        private boolean isReadable(JsonNode entry) {
            try {
                return Messages.JSON.convertValue(entry, McpSchema.Tool.class) != null;
            } catch (IllegalArgumentException e) {
                onProblem.accept(Listing.leftOut(entry, "it is not in the protocol's form"));
                return false;
            }
        }
    }
}
