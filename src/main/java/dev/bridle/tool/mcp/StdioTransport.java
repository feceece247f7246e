package dev.bridle.tool.mcp;

import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.client.transport.McpTransportRequest;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jboss.logging.Logger;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * MCP over a process's standard streams, for both of the SDK's clients. The SDK's own transport does not tell when its
 * process dies, so calls would wait out their timeout, and it stops reading at the first line that is not JSON.
 */
final class StdioTransport
        implements McpClientTransport, io.modelcontextprotocol.modern.client.transport.McpClientTransport {
    private static final Logger LOG = Logger.getLogger(StdioTransport.class);
    private static final int STDERR_KEPT = 2_000;
    private static final long LAST_WORDS_MILLIS = 300;

    /** An open request of 2026-07-28. */
    private record Exchange(boolean listens, FluxSink<JsonRpc.JSONRPCMessage> sink) {}

    private final String name;
    private final ServerProcess process;
    private final Map<String, Exchange> exchanges = new ConcurrentHashMap<>();
    private final Consumer<String> onEnd;
    private final Scheduler writer = Schedulers.newBoundedElastic(1, Integer.MAX_VALUE, "mcp-stdin", 60, true);
    private volatile String stderr = "";
    private volatile boolean stateless;

    /** {@code onEnd} is told why the server can no longer answer, perhaps more than once. */
    StdioTransport(String name, ServerProcess process, Consumer<String> onEnd) {
        this.name = name;
        this.process = process;
        this.onEnd = onEnd;
    }

    @Override
    public Mono<Void> connect(Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> handler) {
        return Mono.fromRunnable(() -> {
            Process server = process.server();
            follow(server.getErrorStream(), this::keepStderr, () -> {});
            follow(server.getInputStream(), line -> receive(line, handler), this::endSoon);
            // A child of the server may hold its output open.
            Mono.fromFuture(server.onExit()).subscribe(exited -> endSoon());
        });
    }

    @Override
    public Mono<Void> sendMessage(JSONRPCMessage message) {
        return write(message);
    }

    @Override
    public Flux<JsonRpc.JSONRPCMessage> exchange(McpTransportRequest request) {
        stateless = true;
        Object id = request.message().id();
        return Flux.create(sink -> {
            exchanges.put(id.toString(), new Exchange(request.method().equals("subscriptions/listen"), sink));
            sink.onDispose(() -> {
                if (exchanges.remove(id.toString()) != null) {
                    write(new JsonRpc.JSONRPCNotification("notifications/cancelled", Map.of("requestId", id)))
                            .onErrorComplete()
                            .subscribe();
                }
            });
            write(request.message()).subscribe(null, sink::error);
        });
    }

    private Mono<Void> write(Object message) {
        return Mono.<Void>fromCallable(() -> {
                    OutputStream stdin = process.server().getOutputStream();
                    stdin.write(Messages.JSON.writeValueAsBytes(message));
                    stdin.write('\n');
                    stdin.flush();
                    return null;
                })
                .subscribeOn(writer)
                // A broken pipe says less than the exit that follows it.
                .onErrorResume(IOException.class, broken -> Mono.fromRunnable(this::endSoon));
    }

    @Override
    public Mono<Void> closeGracefully() {
        return Mono.fromRunnable(() -> {
            process.end();
            writer.dispose();
        });
    }

    @Override
    public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
        return Messages.JSON.convertValue(data, type);
    }

    private void receive(String line, Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> handler) {
        try {
            if (stateless) {
                route(JsonRpc.deserializeMessage(Messages.JSON, line));
            } else {
                handler.apply(Mono.just(McpSchema.deserializeJsonRpcMessage(Messages.JSON, line)))
                        .subscribe();
            }
        } catch (IOException | RuntimeException notAMessage) {
            LOG.debugf("MCP server %s printed: %s", name, line);
        }
    }

    /** Progress goes to every call, and the SDK keeps what has that call's token. */
    private void route(JsonRpc.JSONRPCMessage message) {
        if (message instanceof JsonRpc.JSONRPCResponse response) {
            Optional.ofNullable(exchanges.remove(String.valueOf(response.id())))
                    .ifPresent(exchange -> exchange.sink().next(response).complete());
        } else if (message instanceof JsonRpc.JSONRPCNotification notice) {
            exchanges.values().stream()
                    .filter(exchange -> exchange.listens() != notice.method().equals("notifications/progress"))
                    .forEach(exchange -> exchange.sink().next(notice));
        }
    }

    private void keepStderr(String line) {
        LOG.debugf("MCP server %s: %s", name, line);
        // Whole lines only: half of a secret would not be masked.
        if (line.length() <= STDERR_KEPT) {
            String kept = stderr + line.strip() + "\n";
            while (kept.length() > STDERR_KEPT + 1) {
                kept = kept.substring(kept.indexOf('\n') + 1);
            }
            stderr = kept;
        }
    }

    /** Leaves a moment for the last answers, the exit code and the end of stderr. */
    private void endSoon() {
        CompletableFuture.delayedExecutor(LAST_WORDS_MILLIS, TimeUnit.MILLISECONDS)
                .execute(() -> {
                    Process server = process.server();
                    String how =
                            server.isAlive() ? "it closed its output" : "it exited with code " + server.exitValue();
                    onEnd.accept(
                            stderr.isBlank()
                                    ? how
                                    : how + " after printing: " + stderr.strip().replaceAll("\\s+", " "));
                });
    }

    private void follow(InputStream stream, Consumer<String> onLine, Runnable atEnd) {
        Thread reader = new Thread(
                () -> {
                    try (stream) {
                        readLines(stream, onLine);
                    } catch (IOException e) {
                        onEnd.accept(String.valueOf(e.getMessage()));
                    } finally {
                        atEnd.run();
                    }
                },
                "mcp-" + name);
        reader.setDaemon(true);
        reader.start();
    }

    private static void readLines(InputStream stream, Consumer<String> onLine) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next = stream.read(); next >= 0; next = stream.read()) {
            if (next == '\n') {
                onLine.accept(line.toString(StandardCharsets.UTF_8));
                line = new ByteArrayOutputStream();
            } else if (line.size() < Messages.MAX_BYTES) {
                line.write(next);
            } else {
                throw new IOException(McpFailure.TOO_LARGE);
            }
        }
        onLine.accept(line.toString(StandardCharsets.UTF_8));
    }
}
