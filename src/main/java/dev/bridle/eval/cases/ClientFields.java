package dev.bridle.eval.cases;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.eval.internal.ClientTool;
import dev.bridle.model.Sampling;
import dev.bridle.schema.Json;
import dev.bridle.schema.Message;
import dev.bridle.schema.internal.Rejections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads what a case brings as the session's client. */
final class ClientFields {
    private ClientFields() {}

    static Map<String, String> metadata(Fields fields) {
        Fields object = fields.object("metadata");
        Map<String, String> metadata = new LinkedHashMap<>();
        fields.raw("metadata")
                .forEachEntry((key, value) -> metadata.put(
                        key, value.isTextual() ? value.textValue() : Objects.requireNonNullElse(object.text(key), "")));
        return metadata;
    }

    static List<Message> messages(Fields fields) {
        return list(fields, "", "messages", (place, message) -> convert(place, message, Message.class));
    }

    static @Nullable Sampling sampling(Fields fields) {
        JsonNode sampling = fields.json("sampling");
        return sampling == null ? null : convert("sampling", sampling, Sampling.class);
    }

    static List<ClientTool> tools(Fields fields) {
        return list(fields, "", "tools", ClientFields::tool);
    }

    private static ClientTool tool(String place, JsonNode json) {
        Fields fields = new Fields(json, place);
        String name = fields.text("name");
        String description = Objects.requireNonNullElse(fields.text("description"), "");
        JsonNode schema = Objects.requireNonNullElse(
                fields.json("inputSchema"), Json.object().put("type", "object"));
        List<ClientTool.Result> results = list(fields, place + ".", "results", ClientFields::result);
        fields.refuseUnknownKeys();
        if (name == null) {
            throw fields.problem("name", "is missing");
        }
        if (!schema.isObject()) {
            throw fields.problem("inputSchema", "expected a JSON Schema object");
        }
        return new ClientTool(name, description, schema, results);
    }

    /** A text alone is the content. Content that is not text is given to the model as JSON. */
    private static ClientTool.Result result(String place, JsonNode json) {
        Fields fields = new Fields(json.isValueNode() ? Json.object().set("content", json) : json, place);
        JsonNode input = fields.json("input");
        JsonNode content = fields.json("content");
        boolean isError = Boolean.TRUE.equals(fields.flag("isError"));
        fields.refuseUnknownKeys();
        if (content == null) {
            throw fields.problem("content", "is missing");
        }
        return new ClientTool.Result(input, content.isTextual() ? content.textValue() : content.toString(), isError);
    }

    private static <T> List<T> list(Fields fields, String prefix, String key, BiFunction<String, JsonNode, T> reader) {
        JsonNode items = fields.raw(key);
        if (!items.isArray() && !Fields.isAbsent(items)) {
            throw fields.problem(key, "expected a list");
        }
        return IntStream.range(0, items.size())
                .mapToObj(i -> reader.apply(prefix + key + "[" + i + "]", items.get(i)))
                .toList();
    }

    private static <T> T convert(String place, JsonNode json, Class<T> type) {
        return Rejections.at(place, () -> Json.convertStrictly(json, type));
    }
}
