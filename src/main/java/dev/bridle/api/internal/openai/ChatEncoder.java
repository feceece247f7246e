package dev.bridle.api.internal.openai;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.agent.RunStop;
import dev.bridle.api.Refusal;
import dev.bridle.schema.Failure;
import dev.bridle.schema.Json;
import org.jspecify.annotations.Nullable;

/** A response as a chat completion, or as its chunks. */
final class ChatEncoder implements Encoder {
    private final boolean includesUsage;

    /** Every chunk's JSON up to its choices. */
    private @Nullable String chunkStart;

    private int sent;

    ChatEncoder(OpenAiBody body) {
        includesUsage =
                RequestOptions.given(body.streamOptions()).path("include_usage").asBoolean();
    }

    @Override
    public String progress(ResponseView view) {
        if (!view.hasBegun()) {
            return "";
        }
        String opening = "";
        if (chunkStart == null) {
            String fields = head(view, "chat.completion.chunk").toString();
            chunkStart = "data: " + fields.substring(0, fields.length() - 1) + (includesUsage ? ",\"usage\":null" : "");
            opening = chunk("{\"role\":\"assistant\",\"content\":\"\"}");
        }
        String news = view.text(sent);
        sent += news.length();
        return news.isEmpty() ? opening : opening + chunk("{\"" + textKey(view) + "\":" + Json.write(news) + "}");
    }

    @Override
    public String end(ResponseView view) {
        StringBuilder out = new StringBuilder(progress(view));
        Refusal error = errorOf(view);
        if (error != null) {
            return out + data(OpenAiErrors.body(error)) + DONE;
        }
        ArrayNode calls = calls(view);
        for (int i = 0; i < calls.size(); i++) {
            out.append(chunk("{\"tool_calls\":[" + ((ObjectNode) calls.get(i)).put("index", i) + "]}"));
        }
        ObjectNode last = head(view, "chat.completion.chunk").set("bridle", view.links());
        choice(last, view).putObject("delta");
        out.append(data(last));
        if (includesUsage) {
            ObjectNode counts = head(view, "chat.completion.chunk").set("choices", Json.array());
            out.append(data(counts.set("usage", usage(view))));
        }
        return out + DONE;
    }

    @Override
    public ObjectNode whole(ResponseView view) {
        ObjectNode completion = head(view, "chat.completion");
        ObjectNode message = choice(completion, view)
                .putObject("message")
                .put("role", "assistant")
                .putNull("content")
                .putNull("refusal");
        if (!view.text(0).isEmpty() || view.calls().isEmpty()) {
            message.put(textKey(view), view.text(0));
        }
        if (!view.calls().isEmpty()) {
            message.set("tool_calls", calls(view));
        }
        completion.set("usage", usage(view));
        return completion.set("bridle", view.links());
    }

    /** The protocol has no word for a cancel, and the SDKs would retry a 409. */
    @Override
    public @Nullable Refusal errorOf(ResponseView view) {
        return view.outcome() == ResponseView.Outcome.CANCELLED
                ? new Refusal(400, new Failure("RUN_CANCELLED", "The run was cancelled."))
                : view.failure();
    }

    /** A client that asked for JSON would parse a notice in {@code content}. */
    private static String textKey(ResponseView view) {
        return view.isTyped() && view.outcome() == ResponseView.Outcome.WAITING ? "refusal" : "content";
    }

    private String chunk(String delta) {
        return chunkStart + ",\"choices\":[{\"index\":0,\"delta\":" + delta + ",\"finish_reason\":null}]}\n\n";
    }

    private static String data(JsonNode json) {
        return "data: " + json + "\n\n";
    }

    private static ObjectNode head(ResponseView view, String object) {
        return Json.object()
                .put("id", ResponseIds.ofCompletion(view.start()))
                .put("object", object)
                .put("created", view.createdAt().getEpochSecond())
                .put("model", view.agent());
    }

    private static ObjectNode choice(ObjectNode completion, ResponseView view) {
        String reason =
                switch (view.outcome()) {
                    case CALLS -> "tool_calls";
                    case STOPPED -> view.stop() == RunStop.REFUSAL ? "content_filter" : "length";
                    default -> "stop";
                };
        return completion
                .putArray("choices")
                .addObject()
                .put("index", 0)
                .put("finish_reason", reason)
                .putNull("logprobs");
    }

    private static ArrayNode calls(ResponseView view) {
        ArrayNode calls = Json.array();
        view.calls()
                .forEach(call -> calls.addObject()
                        .put("id", call.id())
                        .put("type", "function")
                        .putObject("function")
                        .put("name", call.name())
                        .put("arguments", call.inputOrEmpty().toString()));
        return calls;
    }

    private static @Nullable ObjectNode usage(ResponseView view) {
        return ResponseJson.usage(view.usage(), "prompt_tokens", "completion_tokens");
    }
}
