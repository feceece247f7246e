package dev.bridle.api.internal.openai;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.schema.Json;

/** A response as the events of the Responses protocol: one message, if it has text, and then its calls. */
final class ResponsesEncoder implements Encoder {
    private final JsonNode note;
    private final StringBuilder out = new StringBuilder();
    private String messageId = "";
    private int sequence;
    private int sent;

    ResponsesEncoder(JsonNode note) {
        this.note = note;
    }

    @Override
    public String progress(ResponseView view) {
        if (sequence == 0 && (view.hasBegun() || view.isOver())) {
            ObjectNode begun = ResponseJson.begun(view, note);
            emit("response.created", Json.object().set("response", begun));
            emit("response.in_progress", Json.object().set("response", begun));
            messageId = ResponseIds.ofMessage(view.start());
        }
        String news = view.text(sent);
        if (!news.isEmpty()) {
            if (sent == 0) {
                ObjectNode empty =
                        ResponseJson.message(view).put("status", "in_progress").set("content", Json.array());
                emit("response.output_item.added", at(0).set("item", empty));
                emit("response.content_part.added", inText().set("part", ResponseJson.textPart("")));
            }
            sent += news.length();
            // This one event is nearly all of a stream, so it is written without a tree.
            open("response.output_text.delta")
                    .append("\"item_id\":\"")
                    .append(messageId)
                    .append("\",\"output_index\":0,\"content_index\":0,\"logprobs\":[],\"delta\":")
                    .append(Json.write(news))
                    .append("}\n\n");
        }
        return drain();
    }

    @Override
    public String end(ResponseView view) {
        String rest = progress(view);
        ObjectNode response = whole(view);
        JsonNode output = response.path("output");
        for (int index = 0; index < output.size(); index++) {
            ObjectNode item = (ObjectNode) output.get(index);
            if (item.has("content")) {
                emit(
                        "response.output_text.done",
                        inText().put("text", view.text(0)).set("logprobs", Json.array()));
                emit("response.content_part.done", inText().set("part", item.at("/content/0")));
            } else {
                String arguments = item.path("arguments").asText();
                ObjectNode inCall = at(index).put("item_id", item.path("id").asText());
                emit(
                        "response.output_item.added",
                        at(index)
                                .set(
                                        "item",
                                        item.deepCopy().put("arguments", "").put("status", "in_progress")));
                emit("response.function_call_arguments.delta", inCall.deepCopy().put("delta", arguments));
                emit(
                        "response.function_call_arguments.done",
                        inCall.put("arguments", arguments).set("name", item.path("name")));
            }
            emit("response.output_item.done", at(index).set("item", item));
        }
        if (response.path("error") instanceof ObjectNode error) {
            // The specification nests the error, and the SDKs' types have its fields flat.
            emit("error", error.deepCopy().<ObjectNode>without("type").set("error", error));
        }
        // The protocol has no event for a cancel.
        String status = response.path("status").asText().replace("cancelled", "incomplete");
        emit("response." + status, Json.object().set("response", response));
        return rest + drain() + DONE;
    }

    @Override
    public ObjectNode whole(ResponseView view) {
        return ResponseJson.of(view, note);
    }

    private static ObjectNode at(int outputIndex) {
        return Json.object().put("output_index", outputIndex);
    }

    private ObjectNode inText() {
        return at(0).put("item_id", messageId).put("content_index", 0);
    }

    private void emit(String type, ObjectNode fields) {
        String json = fields.toString();
        open(type).append(json, 1, json.length()).append("\n\n");
    }

    private StringBuilder open(String type) {
        return out.append("event: ")
                .append(type)
                .append("\ndata: {\"type\":\"")
                .append(type)
                .append("\",\"sequence_number\":")
                .append(sequence++)
                .append(',');
    }

    private String drain() {
        String events = out.toString();
        out.setLength(0);
        return events;
    }
}
