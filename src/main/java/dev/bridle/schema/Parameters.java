package dev.bridle.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;

/**
 * Builds the JSON Schema of a tool's input.
 *
 * <pre>{@code
 * Parameters.create()
 *         .optional("city", Parameters.string("A city's name"))
 *         .optional("lat", Parameters.number("Latitude"))
 *         .optional("lon", Parameters.number("Longitude"))
 *         .oneOf(List.of("city"), List.of("lat", "lon"));
 * }</pre>
 */
public final class Parameters {
    private final ObjectNode properties = Json.object();
    private final ArrayNode required = Json.array();
    private final List<ArrayNode> choices = new ArrayList<>();

    private Parameters() {}

    public static Parameters create() {
        return new Parameters();
    }

    public static ObjectNode string(String description) {
        return typed("string", description);
    }

    public static ObjectNode integer(String description) {
        return typed("integer", description);
    }

    public static ObjectNode number(String description) {
        return typed("number", description);
    }

    public static ObjectNode bool(String description) {
        return typed("boolean", description);
    }

    public static ObjectNode choice(String description, String... values) {
        return string(description).set("enum", Json.tree(values));
    }

    public static ObjectNode list(String description, JsonNode items) {
        return typed("array", description).set("items", items);
    }

    public Parameters required(String name, JsonNode schema) {
        required.add(name);
        return optional(name, schema);
    }

    public Parameters optional(String name, JsonNode schema) {
        if (properties.replace(name, schema) != null) {
            throw new IllegalArgumentException("parameter '" + name + "' is declared twice");
        }
        return this;
    }

    /** Exactly one of these groups of declared parameters must be given, whole, and nothing of the others. */
    @SafeVarargs
    public final Parameters oneOf(List<String>... groups) {
        List<String> all = new ArrayList<>();
        for (List<String> group : groups) {
            all.addAll(group);
        }
        for (String name : all) {
            if (!properties.has(name)) {
                throw new IllegalArgumentException("oneOf names the undeclared parameter '" + name + "'");
            }
        }
        ArrayNode branches = Json.array();
        for (List<String> group : groups) {
            ObjectNode branch = branches.addObject().set("required", Json.tree(group));
            all.stream()
                    .filter(name -> !group.contains(name))
                    .distinct()
                    .forEach(name -> branch.withObjectProperty("not")
                            .withArrayProperty("anyOf")
                            .addObject()
                            .putArray("required")
                            .add(name));
        }
        choices.add(branches);
        return this;
    }

    public ObjectNode toSchema() {
        ObjectNode schema = Json.object().put("type", "object").set("properties", properties);
        if (!required.isEmpty()) {
            schema.set("required", required);
        }
        schema.put("additionalProperties", false);
        if (choices.size() == 1) {
            schema.set("oneOf", choices.get(0));
        } else {
            choices.forEach(
                    branches -> schema.withArrayProperty("allOf").addObject().set("oneOf", branches));
        }
        return schema.deepCopy();
    }

    private static ObjectNode typed(String type, String description) {
        return Json.object().put("type", type).put("description", description);
    }
}
