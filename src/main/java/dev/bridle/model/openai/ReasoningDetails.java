package dev.bridle.model.openai;

import static dev.bridle.model.wire.Fields.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.schema.Json;
import java.util.ArrayList;
import java.util.List;

/** Joins the fragments of OpenRouter's {@code reasoning_details}, which carry the signatures of the vendor behind it. */
final class ReasoningDetails {
    private record Detail(ObjectNode fields, StringBuilder words) {}

    private final List<Detail> details = new ArrayList<>();

    /** Gives the fragment's readable words. */
    String add(JsonNode fragment) {
        if (details.isEmpty() || !continues(details.get(details.size() - 1).fields(), fragment)) {
            details.add(new Detail(Json.object(), new StringBuilder()));
        }
        Detail detail = details.get(details.size() - 1);
        fragment.properties().stream()
                .filter(field -> !field.getValue().isNull())
                .forEach(field -> detail.fields().set(field.getKey(), field.getValue()));
        String words = text(fragment, wordsField(fragment));
        detail.words().append(words);
        return words;
    }

    boolean isEmpty() {
        return details.isEmpty();
    }

    ArrayNode joined() {
        ArrayNode joined = Json.array();
        for (Detail detail : details) {
            if (!detail.words().isEmpty()) {
                detail.fields().put(wordsField(detail.fields()), detail.words().toString());
            }
            joined.add(detail.fields());
        }
        return joined;
    }

    private static boolean continues(JsonNode detail, JsonNode fragment) {
        return detail.path("type").equals(fragment.path("type"))
                && detail.path("index").asInt() == fragment.path("index").asInt()
                && text(detail, "signature").isEmpty()
                && text(detail, "data").isEmpty();
    }

    private static String wordsField(JsonNode detail) {
        return text(detail, "type").equals("reasoning.summary") ? "summary" : "text";
    }
}
