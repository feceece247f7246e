package dev.bridle.testing;

import static dev.bridle.testing.BridleProcess.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.schema.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Calls a server's routes. A body is sent as it is if it is a string, and otherwise as JSON. */
public record ApiClient(String url, Map<String, String> headers) {
    static {
        System.setProperty("jdk.httpclient.allowRestrictedHeaders", "host");
    }

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public record Response(int status, HttpHeaders headers, String text) {
        public JsonNode json() {
            return Json.parse(text);
        }

        /** The body, of a response that must have this status. */
        public JsonNode expect(int expected) {
            assertThat(status).as(text).isEqualTo(expected);
            return text.isEmpty() ? Json.object() : json();
        }
    }

    public ApiClient withHeader(String name, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(name, value);
        return new ApiClient(url, more);
    }

    public ApiClient withToken(String token) {
        return withHeader("Authorization", "Bearer " + token);
    }

    public Response get(String route) {
        return send("GET", route, null);
    }

    public Response post(String route, Object body) {
        return send("POST", route, body);
    }

    public Response send(String method, String route, Object body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + route))
                .timeout(PATIENCE)
                .header("Accept", "application/json");
        if (body == null) {
            request.method(method, BodyPublishers.noBody());
        } else {
            request.header("Content-Type", "application/json").method(method, BodyPublishers.ofString(text(body)));
        }
        headers.forEach(request::setHeader);
        HttpResponse<String> response = HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
        return new Response(response.statusCode(), response.headers(), response.body());
    }

    /** A new session on this model, connected and ready. */
    public SessionSocket open(String model) {
        return openWith(Map.of("model", model));
    }

    public SessionSocket openWith(Map<String, ?> newSession) {
        SessionSocket socket =
                attach(post("/v1/sessions", newSession).expect(201).path("id").asText(), 0);
        socket.next("ready");
        return socket;
    }

    /** A refused upgrade is thrown, with a {@link java.net.http.WebSocketHandshakeException} as its cause. */
    public SessionSocket attach(String sessionId, long after) {
        WebSocket.Builder builder = HTTP.newWebSocketBuilder().connectTimeout(PATIENCE);
        headers.forEach(builder::header);
        String address = url.replaceFirst("^http", "ws") + "/v1/sessions/" + sessionId + "/ws?after=" + after;
        return new SessionSocket(sessionId, builder, URI.create(address));
    }

    /** All of a session's stored events. */
    public List<JsonNode> events(String sessionId) {
        List<JsonNode> events = new ArrayList<>();
        while (true) {
            JsonNode page = get("/v1/sessions/" + sessionId + "/events?after=" + events.size())
                    .expect(200)
                    .path("events");
            if (page.isEmpty()) {
                return events;
            }
            page.forEach(events::add);
        }
    }

    static String text(Object body) {
        return body instanceof String text ? text : Json.write(body);
    }
}
