package dev.bridle.schema;

import com.fasterxml.jackson.databind.JsonNode;

/** What a model is told about a tool. {@code inputSchema} is a JSON Schema for an object. */
public record ToolSpec(String name, String description, JsonNode inputSchema) {

    public ToolSpec {
        if (name == null || name.isBlank()) {
            throw new IllegalArgumentException("a tool needs 'name'");
        }
        description = description == null ? "" : description;
        if (inputSchema == null || !inputSchema.isObject()) {
            throw new IllegalArgumentException("tool '" + name + "' needs 'inputSchema': a JSON Schema object");
        }
    }

    public static ToolSpec of(String name, String description, String jsonSchema) {
        return new ToolSpec(name, description, Json.parse(jsonSchema));
    }

    public static ToolSpec of(String name, String description, Parameters parameters) {
        return new ToolSpec(name, description, parameters.toSchema());
    }
}
