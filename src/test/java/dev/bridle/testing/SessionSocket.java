package dev.bridle.testing;

import static dev.bridle.testing.BridleProcess.PATIENCE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.schema.Json;
import java.net.URI;
import java.net.http.WebSocket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Predicate;

/** A session's WebSocket, which keeps every message and waits for those that a test names. */
public final class SessionSocket implements AutoCloseable {
    private static final JsonNode END = Json.object();

    private final String sessionId;
    private final List<JsonNode> received = new CopyOnWriteArrayList<>();
    private final LinkedBlockingQueue<JsonNode> unread = new LinkedBlockingQueue<>();
    private final CompletableFuture<Integer> closeCode = new CompletableFuture<>();
    private final WebSocket socket;

    SessionSocket(String sessionId, WebSocket.Builder builder, URI address) {
        this.sessionId = sessionId;
        this.socket = builder.buildAsync(address, new Listener()).join();
    }

    public String id() {
        return sessionId;
    }

    /** Sends a string as it is, and anything else as JSON. */
    public void send(Object command) {
        socket.sendText(ApiClient.text(command), true).join();
    }

    public void prompt(String text) {
        send(Map.of("type", "prompt", "text", text));
    }

    /** Sends a prompt, and gives the next {@code run_end}. */
    public JsonNode ask(String text) {
        prompt(text);
        return next("run_end");
    }

    public JsonNode next(String type) {
        return next(type, event -> true);
    }

    /** The first such event after the one that this method gave last. */
    public JsonNode next(String type, Predicate<JsonNode> wanted) {
        long deadline = System.currentTimeMillis() + PATIENCE.toMillis();
        try {
            while (true) {
                JsonNode event = unread.poll(deadline - System.currentTimeMillis(), MILLISECONDS);
                if (event == null || event.isEmpty()) {
                    throw new AssertionError("No " + type + " came. Received: " + received);
                }
                if (event.path("type").asText().equals(type) && wanted.test(event)) {
                    return event;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError(e);
        }
    }

    public List<JsonNode> all() {
        return List.copyOf(received);
    }

    public List<JsonNode> all(String type) {
        return received.stream()
                .filter(event -> event.path("type").asText().equals(type))
                .toList();
    }

    /** Waits for the server to close the connection. A connection that broke gives 1006. */
    public int awaitClose() {
        await().atMost(PATIENCE).until(closeCode::isDone);
        return closeCode.join();
    }

    @Override
    public void close() {
        socket.abort();
    }

    private final class Listener implements WebSocket.Listener {
        private final StringBuilder message = new StringBuilder();

        @Override
        public CompletionStage<?> onText(WebSocket from, CharSequence piece, boolean last) {
            message.append(piece);
            if (last) {
                JsonNode event = Json.parse(message.toString());
                message.setLength(0);
                received.add(event);
                unread.add(event);
            }
            from.request(1);
            return null;
        }

        @Override
        public CompletionStage<?> onClose(WebSocket from, int code, String reason) {
            closeCode.complete(code);
            unread.add(END);
            return null;
        }

        @Override
        public void onError(WebSocket from, Throwable error) {
            closeCode.complete(1006);
            unread.add(END);
        }
    }
}
