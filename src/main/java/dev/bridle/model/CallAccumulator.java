package dev.bridle.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.schema.Block;
import dev.bridle.schema.Json;
import dev.bridle.schema.Rejected;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Joins the fragments of tool calls. A call is parsed once, when it is complete, and is then forgotten. */
public final class CallAccumulator {
    private record Open(String name, StringBuilder arguments) {}

    private final Map<String, Open> open = new LinkedHashMap<>();

    public void start(String id, String name) {
        open.put(id, new Open(name, new StringBuilder()));
    }

    /** A fragment of a call that is not open is a {@link ModelFault}. */
    public void append(String id, String fragment) {
        StringBuilder arguments = known(id).arguments();
        // Some servers open a call with a placeholder, and send its real arguments afterwards.
        if (fragment.startsWith("{") && ("{}".contentEquals(arguments) || "null".contentEquals(arguments))) {
            arguments.setLength(0);
        }
        arguments.append(fragment);
    }

    /**
     * No arguments are an empty object, unless the reply was {@code cutOff} before they could come. Arguments that are
     * not a JSON object give a broken call, which the model is told about.
     */
    public Block.ToolCall finish(String id, boolean cutOff) {
        Open call = known(id);
        open.remove(id);
        String raw = call.arguments().toString();
        if (raw.isBlank()) {
            return cutOff
                    ? Block.brokenToolCall(id, call.name(), raw, "The reply ended before the arguments.")
                    : Block.toolCall(id, call.name(), Json.object());
        }
        try {
            JsonNode input = raw.strip().equals("null") ? Json.object() : Json.parse(raw);
            return input.isObject()
                    ? Block.toolCall(id, call.name(), input)
                    : Block.brokenToolCall(id, call.name(), raw, "The arguments must be a JSON object.");
        } catch (Rejected e) {
            return Block.brokenToolCall(id, call.name(), raw, "The arguments are not valid JSON: " + e.getMessage());
        }
    }

    /** In the order in which they started. */
    public List<String> openIds() {
        return List.copyOf(open.keySet());
    }

    private Open known(String id) {
        Open call = open.get(id);
        if (call == null) {
            throw ModelFault.badResponse("A fragment arrived for the unknown tool call '" + id + "'.");
        }
        return call;
    }
}
