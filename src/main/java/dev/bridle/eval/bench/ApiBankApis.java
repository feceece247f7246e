package dev.bridle.eval.bench;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.schema.Json;
import dev.bridle.schema.ToolSpec;
import dev.bridle.schema.UserFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** API-Bank's APIs as tools. Their descriptions are literals in Python classes, which are read and never run. */
final class ApiBankApis {
    private static final Pattern API_CLASS = Pattern.compile("(?m)^class (\\w+)\\(API\\):");

    private ApiBankApis() {}

    static Map<String, ToolSpec> describedIn(Path folder) {
        Map<String, ToolSpec> apis = new HashMap<>();
        for (Path file : Files.isDirectory(folder) ? DataFiles.in(folder, ".py") : List.<Path>of()) {
            String source = UserFiles.text(file);
            for (Matcher api = API_CLASS.matcher(source); api.find(); ) {
                String body = source.substring(api.end());
                String description = attribute(file, body, "description").asText();
                apis.put(api.group(1), tool(api.group(1), description, attribute(file, body, "input_parameters")));
            }
        }
        return apis;
    }

    /** What a recorded search gave: one API, or a list of them. */
    static List<ToolSpec> foundIn(JsonNode output) {
        return (output.isArray() ? output.valueStream() : Stream.of(output))
                .filter(api -> !api.path("name").asText().isBlank())
                .map(api ->
                        tool(api.path("name").asText(), api.path("description").asText(), api.path("input_parameters")))
                .toList();
    }

    /** For an API that has no description: the names and types of a recorded call's arguments, without their values. */
    static ToolSpec inferred(String name, JsonNode input) {
        ObjectNode parameters = Json.object();
        for (Map.Entry<String, JsonNode> argument : input.properties()) {
            String type =
                    switch (BfclKind.of(argument.getValue())) {
                        case INTEGER -> "int";
                        case NUMBER -> "float";
                        case BOOLEAN -> "bool";
                        case ARRAY -> "list";
                        default -> "str";
                    };
            parameters.putObject(argument.getKey()).put("type", type);
        }
        return tool(name, "", parameters);
    }

    private static ToolSpec tool(String name, String description, JsonNode parameters) {
        ObjectNode schema = Json.object().put("type", "object");
        ObjectNode properties = schema.putObject("properties");
        for (Map.Entry<String, JsonNode> parameter : parameters.properties()) {
            ObjectNode property = properties.putObject(parameter.getKey());
            switch (parameter.getValue().path("type").asText()) {
                case "int" -> property.put("type", "integer");
                case "float" -> property.put("type", "number");
                case "bool" -> property.put("type", "boolean");
                case "list", "list(str)" -> property.put("type", "array").putObject("items");
                default -> property.put("type", "string");
            }
            property.put("description", parameter.getValue().path("description").asText());
        }
        return new ToolSpec(name, description, schema);
    }

    /** These literals are JSON but for their quotes, comments and trailing commas. */
    private static JsonNode attribute(Path file, String classBody, String name) {
        Matcher assigned = Pattern.compile("(?m)^\\s+" + name + "\\s*=").matcher(classBody);
        if (!assigned.find()) {
            throw UserFiles.problem(file, "an API class has no '" + name + "'");
        }
        try {
            return Json.MAPPER
                    .reader()
                    .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .withFeatures(
                            JsonReadFeature.ALLOW_SINGLE_QUOTES,
                            JsonReadFeature.ALLOW_TRAILING_COMMA,
                            JsonReadFeature.ALLOW_YAML_COMMENTS,
                            JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS,
                            JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER)
                    .readTree(classBody.substring(assigned.end()));
        } catch (IOException e) {
            throw UserFiles.problem(file, "'" + name + "' is not a plain literal");
        }
    }
}
