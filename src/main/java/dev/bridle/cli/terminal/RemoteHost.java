package dev.bridle.cli.terminal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.agent.AgentEvent;
import dev.bridle.agent.Command;
import dev.bridle.agent.Stored;
import dev.bridle.cli.internal.ChatHost;
import dev.bridle.schema.Json;
import dev.bridle.schema.Rejected;
import dev.bridle.session.internal.files.RunChanges;
import dev.bridle.session.internal.files.SessionFiles;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.subscription.MultiEmitter;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.http.WebSocketClient;
import io.vertx.core.http.WebSocketClientOptions;
import io.vertx.core.http.WebSocketConnectOptions;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Sessions in a running server, through its public routes. */
public final class RemoteHost implements ChatHost {
    private static final int TIMEOUT_MILLIS = 30_000;

    /** An event may hold the largest command, and more once it is escaped. */
    private static final int MAX_EVENT_BYTES = 4 * Command.MAX_BYTES;

    private record Answer(int status, String body) {}

    private final String url;
    private final @Nullable String token;
    private final HttpClient http;
    private final WebSocketClient sockets;

    public RemoteHost(Vertx vertx, String url, @Nullable String token) {
        if (!url.matches("https?://(\\[[\\p{XDigit}:.]+]|[\\w.-]+)(:\\d{1,5})?(/[\\w./~-]*)?")) {
            throw Rejected.badInput("--server must look like http://127.0.0.1:8080");
        }
        if (token != null && !token.strip().matches("\\p{Graph}*")) {
            throw Rejected.badInput("the token may hold only visible ASCII characters");
        }
        this.url = url.replaceFirst("/+$", "");
        this.token = token == null || token.isBlank() ? null : token.strip();
        this.http = vertx.createHttpClient();
        this.sockets = vertx.createWebSocketClient(
                new WebSocketClientOptions().setMaxFrameSize(MAX_EVENT_BYTES).setMaxMessageSize(MAX_EVENT_BYTES));
    }

    @Override
    public String create(@Nullable String agent, @Nullable String model, @Nullable Integer maxTurns) {
        record Body(
                @Nullable String agent,
                @Nullable String model,
                @Nullable Integer maxTurns) {}
        return call(HttpMethod.POST, "/v1/sessions", Json.write(new Body(agent, model, maxTurns)))
                .path("id")
                .asText();
    }

    @Override
    public void resume(String sessionId) {
        call(HttpMethod.GET, route(sessionId), "");
    }

    @Override
    public List<Listed> recent() {
        return call(HttpMethod.GET, "/v1/sessions?limit=" + RECENT, "")
                .path("sessions")
                .valueStream()
                .map(session -> Json.convert(session, Listed.class))
                .toList();
    }

    @Override
    public void send(String sessionId, Command command) {
        call(HttpMethod.POST, route(sessionId) + "/commands", Json.write(command));
    }

    @Override
    public Multi<AgentEvent> watch(String sessionId, long after) {
        WebSocketConnectOptions options = new WebSocketConnectOptions()
                .setAllowOriginHeader(false)
                .setHeaders(headers())
                .setAbsoluteURI(url.replaceFirst("^http", "ws") + route(sessionId) + "/ws?after=" + after);
        return Multi.createFrom().emitter(events -> {
            var socket = sockets.webSocket();
            socket.textMessageHandler(message -> relay(Json.parse(message), events));
            socket.closeHandler(closed -> events.complete());
            socket.exceptionHandler(events::fail);
            socket.connect(options)
                    .onSuccess(open -> events.onTermination(open::close))
                    .onFailure(failure -> events.fail(unreachable(failure)));
        });
    }

    @Override
    public boolean outlivesTerminal() {
        return true;
    }

    @Override
    public Offer offer() {
        return Json.convert(call(HttpMethod.GET, "/v1/info", ""), Offer.class);
    }

    @Override
    public Settings settings(String sessionId) {
        return Json.convert(call(HttpMethod.GET, route(sessionId), ""), Settings.class);
    }

    @Override
    public void setModel(String sessionId, String model) {
        call(
                HttpMethod.PATCH,
                route(sessionId),
                Json.object().put("model", model).toString());
    }

    @Override
    public String fork(String sessionId) {
        return call(HttpMethod.POST, route(sessionId) + "/fork", "{}")
                .path("id")
                .asText();
    }

    @Override
    public SessionFiles.FileList files(String sessionId, String folder) {
        String query = "/files?path=" + URLEncoder.encode(folder, StandardCharsets.UTF_8);
        return Json.convert(call(HttpMethod.GET, route(sessionId) + query, ""), SessionFiles.FileList.class);
    }

    @Override
    public RunChanges.Changes changes(String runId) {
        return Json.convert(call(HttpMethod.GET, "/v1/runs/" + runId + "/changes", ""), RunChanges.Changes.class);
    }

    @Override
    public RunChanges.Changes undo(String runId) {
        return Json.convert(call(HttpMethod.POST, "/v1/runs/" + runId + "/undo", "{}"), RunChanges.Changes.class);
    }

    private static void relay(JsonNode message, MultiEmitter<? super AgentEvent> events) {
        try {
            boolean stored =
                    message.has("seq") && !message.path("type").asText().equals("ready");
            events.emit(stored ? Stored.fromTree(message) : Json.convert(message, AgentEvent.Live.class));
        } catch (Rejected unknown) {
            // A newer server may send types of event that this release cannot show.
        }
    }

    private JsonNode call(HttpMethod method, String route, String body) {
        RequestOptions options = new RequestOptions()
                .setMethod(method)
                .setAbsoluteURI(url + route)
                .setTimeout(TIMEOUT_MILLIS)
                .setHeaders(headers().set("Content-Type", "application/json"));
        Answer answer = await(http.request(options)
                .compose(request -> request.send(body)
                        .compose(response ->
                                response.body().map(text -> new Answer(response.statusCode(), text.toString())))));
        if (answer.status() == 401) {
            throw Rejected.badInput(url + (token == null ? " needs a token: set BRIDLE_TOKEN" : " refused the token"));
        }
        boolean succeeded = answer.status() / 100 == 2;
        if (!answer.body().startsWith("{") && !(succeeded && answer.body().isEmpty())) {
            throw Inbox.unavailable(url + " did not answer as Bridle does (status " + answer.status() + ")");
        }
        JsonNode json = answer.body().isEmpty() ? Json.object() : Json.parse(answer.body());
        if (!succeeded) {
            String message = json.path("message").asText(url + " answered with status " + answer.status());
            if (answer.status() == 403) {
                throw new Rejected(Rejected.Kind.FORBIDDEN, json.path("code").asText(), message);
            }
            throw answer.status() < 500 ? Rejected.badInput(message) : Inbox.unavailable(message);
        }
        return json;
    }

    private MultiMap headers() {
        MultiMap headers = MultiMap.caseInsensitiveMultiMap();
        return token == null ? headers : headers.set("Authorization", "Bearer " + token);
    }

    private <T> T await(Future<T> answer) {
        try {
            return answer.toCompletionStage().toCompletableFuture().join();
        } catch (CompletionException e) {
            throw unreachable(e.getCause() == null ? e : e.getCause());
        }
    }

    private Rejected unreachable(Throwable cause) {
        return Inbox.unavailable("cannot reach " + url + ": " + cause.getMessage());
    }

    private static String route(String sessionId) {
        return "/v1/sessions/" + URLEncoder.encode(sessionId, StandardCharsets.UTF_8);
    }
}
