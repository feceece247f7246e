package dev.bridle.tool.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.bridle.schema.Rejected;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The keys of an object in the MCP file, in any letter case. Values have their variables filled in. Each key is taken as
 * it is read, so that any left over can be named.
 */
final class EntryKeys {
    private final Map<String, JsonNode> unread;
    private final Variables variables;

    EntryKeys(JsonNode object, Variables variables) {
        this.unread = fields(object);
        this.variables = variables;
        // These are labels for people.
        Stream.of("name", "description", "source").forEach(unread::remove);
    }

    /** What has not been taken yet. The caller may change it. */
    Map<String, JsonNode> unread() {
        return unread;
    }

    /** The keys of an object inside this one, which is not taken. */
    EntryKeys under(String key) {
        return new EntryKeys(unread.getOrDefault(key, MissingNode.getInstance()), variables);
    }

    /** Takes the first of these keys that is there. */
    Optional<String> text(String... keys) {
        return Stream.of(keys).filter(unread::containsKey).findFirst().map(key -> textOf(key, unread.remove(key)));
    }

    /** As {@link #text}, and has the value masked. */
    Optional<String> secret(String... keys) {
        Optional<String> secret = text(keys);
        secret.ifPresent(variables.secrets()::add);
        return secret;
    }

    Optional<Boolean> flag(String key) {
        return text(key).map(value -> {
            if (!value.matches("(?i)true|false")) {
                throw Rejected.badInput(key + ": expected true or false");
            }
            return Boolean.parseBoolean(value);
        });
    }

    Optional<List<String>> list(String key) {
        return Optional.ofNullable(unread.remove(key)).map(list -> {
            if (!list.isArray()) {
                throw Rejected.badInput(key + ": expected a list");
            }
            return list.valueStream().map(item -> textOf(key, item)).toList();
        });
    }

    Map<String, String> pairs(String key) {
        JsonNode object = unread.remove(key);
        if (object == null) {
            return new TreeMap<>();
        }
        if (!object.isObject()) {
            throw Rejected.badInput(key + ": expected an object of names and values");
        }
        Map<String, String> pairs = new TreeMap<>();
        object.propertyStream()
                .filter(pair -> !pair.getValue().isNull())
                .forEach(pair -> pairs.put(pair.getKey().strip(), textOf(key + "." + pair.getKey(), pair.getValue())));
        pairs.forEach(variables::maskIfSecret);
        return pairs;
    }

    /** A fraction is refused, since 1.10 would be passed on as 1.1. */
    private String textOf(String key, JsonNode value) {
        if (!value.isTextual() && !value.isIntegralNumber() && !value.isBoolean()) {
            throw Rejected.badInput(key + ": expected text, in quotes");
        }
        if (value.asText().matches("(?s).*[\\x00\\x08\\f].*|[A-Za-z]:[\\t\\n\\r].*")) {
            throw Rejected.badInput(key + ": holds a control character; in JSON, a backslash is written twice");
        }
        return variables.expand(value.asText());
    }

    private static Map<String, JsonNode> fields(JsonNode object) {
        Map<String, JsonNode> fields = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Map.Entry<String, JsonNode> field : object.properties()) {
            if (!field.getValue().isNull() && fields.put(field.getKey().strip(), field.getValue()) != null) {
                throw Rejected.badInput("'" + field.getKey() + "' is given twice");
            }
        }
        return fields;
    }
}
