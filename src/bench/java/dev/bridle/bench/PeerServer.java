package dev.bridle.bench;

import io.vertx.core.AbstractVerticle;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.ServerWebSocket;
import io.vertx.core.json.JsonObject;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.Function;

/** Puts a peer behind as much of Bridle's routes and WebSocket as the benchmark uses, on every core. */
public final class PeerServer extends AbstractVerticle {
    private final int port;
    private final Function<Vertx, Peer> peers;

    private PeerServer(int port, Function<Vertx, Peer> peers) {
        this.port = port;
        this.peers = peers;
    }

    /** Takes the peer's name, a port, the provider's URL and a workspace. */
    public static void main(String[] arguments) {
        int port = Integer.parseInt(arguments[1]);
        Function<Vertx, Peer> peers = peers(arguments[0], arguments[2], new FileTool(Path.of(arguments[3])));
        Vertx.vertx()
                .deployVerticle(
                        () -> new PeerServer(port, peers),
                        new DeploymentOptions()
                                .setInstances(Runtime.getRuntime().availableProcessors()));
    }

    private static Function<Vertx, Peer> peers(String name, String providerUrl, FileTool tool) {
        if (name.equals("relay")) {
            return vertx -> new Relay(vertx, providerUrl);
        }
        Peer shared =
                switch (name) {
                    case "langchain4j" -> new LangChain4jPeer(providerUrl, tool);
                    case "spring-ai" -> new SpringAiPeer(providerUrl, tool);
                    default -> throw new IllegalArgumentException("There is no peer " + name);
                };
        return vertx -> shared;
    }

    @Override
    public void start() {
        Peer peer = peers.apply(vertx);
        vertx.createHttpServer(new HttpServerOptions().setPerMessageWebSocketCompressionSupported(false))
                .requestHandler(request -> request.response()
                        .end(JsonObject.of("id", UUID.randomUUID().toString()).encode()))
                .webSocketHandler(socket -> serve(socket, peer))
                .listen(port, "127.0.0.1");
    }

    private static void serve(ServerWebSocket socket, Peer peer) {
        socket.textMessageHandler(command -> peer.answer(
                new JsonObject(command).getString("text"),
                text -> send(socket, JsonObject.of("type", "text_delta", "text", text)),
                () -> send(socket, JsonObject.of("type", "run_end")),
                failure -> send(socket, JsonObject.of("type", "run_end", "error", failure.toString()))));
        send(socket, JsonObject.of("type", "ready"));
    }

    private static void send(ServerWebSocket socket, JsonObject event) {
        socket.writeTextMessage(event.encode());
    }
}
