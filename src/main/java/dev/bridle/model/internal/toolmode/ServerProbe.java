package dev.bridle.model.internal.toolmode;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.config.internal.HttpSettings;
import dev.bridle.model.wire.Endpoint;
import dev.bridle.model.wire.Transport;
import dev.bridle.schema.Json;
import dev.bridle.schema.internal.LenientJson;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Asks a local server what one of its models can do. */
public record ServerProbe(Transport transport, Endpoint endpoint, Kind kind) {
    private static final long TIMEOUT_MILLIS = 2_000;
    private static final int MAX_BYTES = 1 << 20;

    /** How a server is asked about a model. */
    public enum Kind {
        NONE,
        /** {@code GET /props}. */
        LLAMA_CPP,
        /** {@code POST /api/show}. */
        OLLAMA
    }

    enum Level {
        FULL,
        /** The template takes tools, but shows a result as if the user had said it. */
        UNMARKED_RESULTS,
        /** The model takes tools, but a response schema becomes a grammar that no call fits. */
        TOOLS_OR_SCHEMA,
        NONE
    }

    record Abilities(Level level, int windowTokens) {
        Abilities(Level level) {
            this(level, Integer.MAX_VALUE);
        }
    }

    /** A reply that cannot be read counts as one that names no limit. */
    Future<Abilities> ask(String model) {
        return properties(model).map(body -> {
            JsonNode said = LenientJson.parse(body.toString()).orElseGet(Json::object);
            int window = said.at("/default_generation_settings/n_ctx").asInt();
            // A router that has loaded no model says 0.
            return window > 0 ? new Abilities(levelIn(said), window) : new Abilities(levelIn(said));
        });
    }

    private static Level levelIn(JsonNode said) {
        JsonNode abilities = said.path("chat_template_caps");
        JsonNode listed = said.path("capabilities");
        // A template that lists tools but cannot write a call would hide the model's own calls from it.
        if (!abilities.path("supports_tools").asBoolean(true)
                || !abilities.path("supports_tool_calls").asBoolean(true)
                || (listed.isArray()
                        && listed.valueStream().noneMatch(one -> one.asText().equals("tools")))) {
            return Level.NONE;
        }
        if (said.has("chat_template_caps") || said.has("total_slots")) {
            return Level.TOOLS_OR_SCHEMA;
        }
        String template = said.path("template").asText();
        return template.contains(".Messages") && !template.contains("\"tool\"") ? Level.UNMARKED_RESULTS : Level.FULL;
    }

    private Future<Buffer> properties(String model) {
        URI base = endpoint.baseUrl();

        boolean ollama = kind == Kind.OLLAMA;
        // In router mode, one llama.cpp holds several models.
        String path = ollama ? "/api/show" : "/props?model=" + URLEncoder.encode(model, StandardCharsets.UTF_8);
        RequestOptions options = HttpSettings.requestTo(base)
                .setMethod(ollama ? HttpMethod.POST : HttpMethod.GET)
                .setURI(base.getRawPath().replaceFirst("(/v1)?/*$", "") + path)
                .setProxyOptions(endpoint.proxy());
        endpoint.headers().forEach(options::putHeader);
        return transport.clients().get().request(options).compose(request -> {
            request.exceptionHandler(reported -> {});
            // Ollama takes "name" as well as "model", which a server that imitates it could take for a chat request.
            return (ollama ? request.send(Json.write(Map.of("name", model))) : request.send())
                    .compose(ServerProbe::body)
                    .timeout(TIMEOUT_MILLIS, TimeUnit.MILLISECONDS)
                    .onFailure(failure -> request.reset());
        });
    }

    private static Future<Buffer> body(HttpClientResponse response) {
        if (response.statusCode() == 503) {
            return Future.failedFuture("The server is not ready.");
        }
        Buffer body = Buffer.buffer();
        response.handler(chunk -> body.appendBuffer(body.length() < MAX_BYTES ? chunk : Buffer.buffer()));
        return response.end().map(body);
    }
}
