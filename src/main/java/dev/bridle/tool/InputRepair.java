package dev.bridle.tool;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.bridle.schema.Json;
import dev.bridle.schema.internal.LenientJson;
import dev.bridle.schema.internal.Spelling;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Gives a tool's arguments the names and types that its schema asks for. A value of the right type is left alone. */
final class InputRepair {
    private static final int MAX_DEPTH = 12;
    private static final int MAX_ALTERNATIVES = 64;

    /** No leading zero and no separator of thousands, which could be read in two ways. */
    private static final Pattern NUMBER =
            Pattern.compile("[-+]?(?:0|[1-9]\\d{0,40})(?:\\.\\d{1,40})?(?:[eE][-+]?\\d{1,2})?");

    private static final Set<String> NOTHING = Set.of("", "null", "none", "undefined");
    private static final Map<String, Boolean> TRUTH =
            Map.of("true", true, "yes", true, "1", true, "false", false, "no", false, "0", false);

    /** What other agents' tools call these parameters. */
    private static final Map<String, Set<String>> OTHER_NAMES = Map.of(
            "path",
                    Set.of(
                            "file",
                            "filepath",
                            "filename",
                            "targetfile",
                            "absolutepath",
                            "dir",
                            "dirpath",
                            "directory",
                            "folder"),
            "oldText", Set.of("oldstring", "oldstr", "old", "search", "find"),
            "newText", Set.of("newstring", "newstr", "new", "replace", "replacement"),
            "content", Set.of("contents", "text", "filetext"),
            "command", Set.of("cmd"),
            "pattern", Set.of("regex", "query", "globpattern"),
            "offset", Set.of("startline"),
            "glob", Set.of("include", "includepattern", "filepattern"),
            "ignoreCase", Set.of("i", "caseinsensitive"),
            "background", Set.of("runinbackground", "isbackground"));

    /** Remarks for the user that other agents' tools take. They do not bear on what a call does. */
    private static final Set<String> REMARKS = Set.of("description", "explanation", "justification");

    private final Tool tool;
    private final JsonNode root;

    InputRepair(Tool tool) {
        this.tool = tool;
        this.root = tool.spec().inputSchema();
    }

    JsonNode of(ObjectNode arguments) {
        return object(arguments, root, 0);
    }

    /** Whether names that the schema does not list are data, and so no slips. */
    static boolean takesAnyName(JsonNode schema) {
        JsonNode others = schema.path("additionalProperties");
        return others.isObject()
                || others.asBoolean()
                || Stream.of("patternProperties", "allOf", "$ref").anyMatch(key -> schema.has(key) && !isClosed(schema))
                || (schema.path("properties").isEmpty() && !isClosed(schema));
    }

    private static boolean isClosed(JsonNode schema) {
        return schema.path("additionalProperties").equals(BooleanNode.FALSE) && !schema.has("patternProperties");
    }

    private JsonNode object(JsonNode given, JsonNode schema, int depth) {
        Map<String, JsonNode> declared = new HashMap<>();
        schema.path("properties").properties().forEach(field -> declared.put(field.getKey(), field.getValue()));
        ObjectNode repaired = Json.object();
        for (Map.Entry<String, JsonNode> field : given.properties()) {
            String written = field.getKey();
            JsonNode value = field.getValue();
            String name = declared.containsKey(written) || takesAnyName(schema)
                    ? written
                    : meant(written, declared.keySet(), schema)
                            .filter(free -> !given.has(free) && !repaired.has(free))
                            .orElse(written);
            JsonNode wanted = declared.get(name);
            if (wanted == null) {
                if (!isClosed(schema) || !canBeDropped(name, value)) {
                    repaired.set(name, value);
                }
                continue;
            }
            List<JsonNode> alternatives = alternatives(wanted);
            if (isRequired(name, schema) || !standsForAbsent(name, value, alternatives)) {
                repaired.set(name, value(name, value, alternatives, depth + 1));
            }
        }
        return repaired;
    }

    private static Optional<String> meant(String written, Set<String> declared, JsonNode schema) {
        String plain = Spelling.plain(written);
        return Spelling.only(declared, name -> Spelling.plain(name).equals(plain))
                .or(() -> Spelling.only(
                        declared,
                        name -> (isClosed(schema) || isRequired(name, schema))
                                && OTHER_NAMES.getOrDefault(name, Set.of()).contains(plain)));
    }

    /** Whether an argument that the schema does not list can go without changing what the call does. */
    private boolean canBeDropped(String name, JsonNode value) {
        return value.isNull()
                || (REMARKS.contains(Spelling.plain(name))
                        && root.path("properties").has("command"));
    }

    /** Whether an optional parameter was filled with a placeholder that its schema cannot take. */
    private boolean standsForAbsent(String name, JsonNode value, List<JsonNode> alternatives) {
        if (!value.isNull() && value.asText().equals("0")) {
            // For a tool that changes things, "at most none" must not become "no limit".
            return (tool.readsOnly() || name.equals("timeout"))
                    && alternatives.stream()
                            .allMatch(schema -> schema.path("minimum").asDouble() > 0
                                    || schema.path("exclusiveMinimum").asDouble(-1) >= 0
                                    || types(schema).equals(List.of("null")));
        }
        boolean empty = value.isContainerNode() ? value.isEmpty() : NOTHING.contains(word(value));
        return empty
                && alternatives.stream()
                        .noneMatch(schema -> hasType(value, schema)
                                && isListed(value, schema)
                                && (!value.isTextual()
                                        || value.asText().length()
                                                >= schema.path("minLength").asInt()));
    }

    private JsonNode value(String name, JsonNode value, List<JsonNode> alternatives, int depth) {
        if (depth > MAX_DEPTH) {
            return value;
        }
        List<JsonNode> fitting =
                alternatives.stream().filter(schema -> hasType(value, schema)).toList();
        if (!fitting.isEmpty()) {
            return fitting.size() == 1 ? inside(value, fitting.get(0), depth) : value;
        }
        List<JsonNode> readings = new ArrayList<>();
        for (JsonNode schema : alternatives) {
            for (String type : types(schema)) {
                converted(name, value, type)
                        .map(reading -> inside(reading, schema, depth))
                        .filter(reading -> !readings.contains(reading))
                        .ifPresent(readings::add);
            }
        }
        return readings.size() == 1 ? readings.get(0) : value;
    }

    /** Repairs the parts of a value that has the right type. */
    private JsonNode inside(JsonNode value, JsonNode schema, int depth) {
        if (value.isObject()) {
            return object(value, schema, depth);
        }
        if (value.isArray() && !schema.has("prefixItems")) {
            List<JsonNode> items = alternatives(schema.path("items"));
            ArrayNode repaired = Json.array();
            value.forEach(item -> repaired.add(value("", item, items, depth + 1)));
            return repaired;
        }
        return isListed(value, schema) || value.isContainerNode()
                ? value
                : Spelling.only(
                                schema.path("enum").valueStream().toList(),
                                choice -> word(choice).equals(word(value)))
                        .orElse(value);
    }

    private static Optional<JsonNode> converted(String name, JsonNode value, String type) {
        if (value.isNull()) {
            return Optional.empty();
        }
        // A list of one, or a value that was written like its own schema.
        JsonNode held = value.isArray() && value.size() == 1
                ? value.get(0)
                : value.size() == 2 && value.path("type").asText().equals(type) ? value.get("value") : null;
        if (held != null && isOfType(held, type)) {
            return Optional.of(held);
        }
        String word = word(value);
        return switch (type) {
            case "integer", "number" -> number(word).filter(number -> isOfType(number, type));
            case "boolean" -> Optional.ofNullable(TRUTH.get(word)).map(BooleanNode::valueOf);
            case "null" ->
                value.isTextual() && NOTHING.contains(word) ? Optional.of(NullNode.getInstance()) : Optional.empty();
            case "object" -> LenientJson.parse(value.asText()).filter(JsonNode::isObject);
            case "array" -> list(value);
            case "string" -> text(name, value);
            default -> Optional.empty();
        };
    }

    private static Optional<JsonNode> number(String word) {
        return NUMBER.matcher(word).matches()
                ? LenientJson.parse(new BigDecimal(word).stripTrailingZeros().toPlainString())
                : Optional.empty();
    }

    /** A string with a comma or a line break could be one item or several. */
    private static Optional<JsonNode> list(JsonNode value) {
        String text = value.asText().strip();
        if (text.startsWith("[")) {
            return LenientJson.parse(text);
        }
        boolean unclear = value.isTextual()
                && !text.startsWith("{")
                && (NOTHING.contains(word(value)) || text.contains(",") || text.contains("\n"));
        return unclear ? Optional.empty() : Optional.of(Json.array().add(value));
    }

    /** A fraction is left alone: version 1.10 has been read as 1.1. */
    private static Optional<JsonNode> text(String name, JsonNode value) {
        if (value.isIntegralNumber() || value.isBoolean()) {
            return Optional.of(TextNode.valueOf(value.asText()));
        }
        // Codex's shell tool takes a list such as ["bash", "-lc", "ls"].
        if (name.equals("command")
                && value.size() == 3
                && (value.path(0).asText() + " " + value.path(1).asText()).matches("(/bin/)?(ba)?sh -l?c")) {
            return Optional.of(value.path(2));
        }
        return value.isObject() && name.equals("content")
                ? Optional.of(TextNode.valueOf(value.toPrettyString()))
                : Optional.empty();
    }

    /** The schemas of which a value must match one, with references followed. */
    private List<JsonNode> alternatives(JsonNode schema) {
        List<JsonNode> found = new ArrayList<>();
        List<JsonNode> open = new ArrayList<>(List.of(schema));
        for (int i = 0; i < open.size(); i++) {
            JsonNode next = open.get(i);
            JsonNode branches = next.has("anyOf") ? next.get("anyOf") : next.path("oneOf");
            if (i == MAX_ALTERNATIVES) {
                return List.of(Json.object());
            } else if (next.path("$ref").asText().startsWith("#/")) {
                open.add(root.at(next.get("$ref").asText().substring(1)));
            } else if (!next.has("type") && next.path("allOf").size() == 1) {
                open.add(next.path("allOf").path(0));
            } else if (!next.has("type") && !branches.isEmpty()) {
                branches.forEach(open::add);
            } else {
                found.add(next);
            }
        }
        return found;
    }

    private static boolean isRequired(String name, JsonNode schema) {
        return schema.path("required").valueStream().anyMatch(one -> name.equals(one.asText()));
    }

    private static boolean isListed(JsonNode value, JsonNode schema) {
        return !schema.has("enum") || schema.get("enum").valueStream().anyMatch(value::equals);
    }

    private static boolean hasType(JsonNode value, JsonNode schema) {
        return !schema.has("type") || types(schema).stream().anyMatch(type -> isOfType(value, type));
    }

    private static List<String> types(JsonNode schema) {
        JsonNode type = schema.path("type");
        return type.isArray() ? type.valueStream().map(JsonNode::asText).toList() : List.of(type.asText());
    }

    private static boolean isOfType(JsonNode value, String type) {
        return type.equals("integer")
                ? value.canConvertToExactIntegral()
                : value.getNodeType().name().equalsIgnoreCase(type);
    }

    private static String word(JsonNode value) {
        return value.asText().strip().toLowerCase(Locale.ROOT);
    }
}
