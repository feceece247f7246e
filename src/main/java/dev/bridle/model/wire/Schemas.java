package dev.bridle.model.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.schema.Json;
import java.util.List;

/** Fits a tool's schema to vendors that refuse parts of JSON Schema. Input is still checked against the original. */
public final class Schemas {
    private static final List<String> COMBINATORS = List.of("oneOf", "anyOf", "allOf", "not", "enum");

    private Schemas() {}

    /**
     * A plain object at the top level. What was combined there moves into the description, where the model still reads
     * it, and the branches' properties become optional ones.
     */
    public static JsonNode plainObject(JsonNode schema) {
        ObjectNode plain = schema.deepCopy();
        plain.put("type", "object").remove("$schema");
        ObjectNode properties = plain.get("properties") instanceof ObjectNode own ? own : plain.putObject("properties");
        ObjectNode moved = Json.object();
        for (String keyword : COMBINATORS) {
            JsonNode branches = plain.remove(keyword);
            if (branches != null) {
                moved.set(keyword, branches);
                branches.forEach(branch -> branch.path("properties")
                        .properties()
                        .forEach(property -> properties.putIfAbsent(property.getKey(), property.getValue())));
            }
        }
        if (!moved.isEmpty()) {
            plain.put(
                    "description", (Fields.text(plain, "description") + " The input must also match " + moved).strip());
        }
        return plain;
    }
}
