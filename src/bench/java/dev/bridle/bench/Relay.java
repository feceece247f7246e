package dev.bridle.bench;

import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.core.parsetools.RecordParser;
import java.util.function.Consumer;

/** The least that a server can do: parse each chunk and pass its text on. It runs no tools. */
final class Relay implements Peer {
    private static final String DATA = "data: ";

    private final HttpClient client;
    private final RequestOptions options;

    Relay(Vertx vertx, String providerUrl) {
        client = vertx.createHttpClient(new PoolOptions().setHttp1MaxSize(10_000));
        options = new RequestOptions().setMethod(HttpMethod.POST).setAbsoluteURI(providerUrl + "/chat/completions");
    }

    @Override
    public void answer(String prompt, Consumer<String> onText, Runnable onEnd, Consumer<Throwable> onFailure) {
        JsonArray messages = JsonArray.of(JsonObject.of("role", "user", "content", prompt));
        Buffer body = JsonObject.of("model", "m", "stream", true, "messages", messages)
                .toBuffer();
        client.request(options)
                .onFailure(onFailure::accept)
                .onSuccess(request -> request.send(body)
                        .onFailure(onFailure::accept)
                        .onSuccess(response -> response.handler(
                                        RecordParser.newDelimited("\n\n", event -> pass(event, onText)))
                                .endHandler(ended -> onEnd.run())));
    }

    private static void pass(Buffer event, Consumer<String> onText) {
        Buffer data = event.slice(DATA.length(), event.length());
        if (data.getByte(0) == '{') {
            String text = new JsonObject(data)
                    .getJsonArray("choices")
                    .getJsonObject(0)
                    .getJsonObject("delta")
                    .getString("content");
            if (text != null) {
                onText.accept(text);
            }
        }
    }
}
