package dev.bridle.tool.internal.openapi;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.UserFiles;
import dev.bridle.tool.internal.PortableSchema;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * An OpenAPI 3.0 or 3.1 file. It is kept as a tree, since only the inputs of the chosen operations are read: a fault
 * elsewhere in a large file stops nothing.
 */
record OpenApiFile(JsonNode root) {
    private static final List<String> METHODS = List.of("get", "head", "post", "put", "patch", "delete", "options");
    private static final int MAX_HOPS = 32;

    /** An operation as the file has it. {@code shared} are the parameters of its path. */
    record Entry(String method, String path, JsonNode shared, JsonNode node) {
        /** Its {@code operationId}, or else such as {@code get_orders_id}. */
        String id() {
            String id = node.path("operationId").asText("").strip();
            return id.isEmpty() ? plain(method.toLowerCase(Locale.ROOT) + path) : id;
        }

        /** The id as a tool's name can hold it: GitHub's {@code issues/get} is {@code issues_get}. */
        String name() {
            String plain = plain(id());
            return plain.isEmpty() || !StandardCharsets.US_ASCII.newEncoder().canEncode(id()) ? id() : plain;
        }

        String place() {
            return method + " " + path;
        }

        private static String plain(String text) {
            return text.replaceAll("^[^\\w-]+|[^\\w-]+$", "").replaceAll("[^\\w-]+", "_");
        }
    }

    static OpenApiFile read(Path file) {
        String text = UserFiles.text(file);
        return UserFiles.naming(file, () -> {
            JsonNode root = text.stripLeading().startsWith("{") ? UserFiles.json(text) : YamlTree.read(text);
            if (root.has("swagger")) {
                throw Rejected.badInput("is Swagger 2; convert it to OpenAPI 3");
            }
            if (!root.path("openapi").asText().matches("3(\\..*)?")) {
                throw Rejected.badInput("is not an OpenAPI 3 file: it needs a line such as 'openapi: 3.1.0'");
            }
            return new OpenApiFile(root);
        });
    }

    List<Entry> operations() {
        List<Entry> entries = new ArrayList<>();
        for (Map.Entry<String, JsonNode> path : root.path("paths").properties()) {
            if (path.getKey().startsWith("x-")) {
                continue;
            }
            JsonNode item = at("paths." + path.getKey(), () -> resolve(path.getValue()));
            METHODS.stream()
                    .filter(item::has)
                    .forEach(method -> entries.add(new Entry(
                            method.toUpperCase(Locale.ROOT),
                            path.getKey(),
                            item.path("parameters"),
                            item.get(method))));
        }
        return entries;
    }

    /** What a reference leads to, or the node itself if it is none. Nothing outside the file is ever read. */
    JsonNode resolve(JsonNode node) {
        JsonNode found = node;
        for (int hops = 0; found.path("$ref").isTextual(); hops++) {
            if (hops == MAX_HOPS) {
                throw Rejected.badInput("$ref '" + node.get("$ref").asText() + "' leads in a circle");
            }
            found = target(found.get("$ref").asText());
        }
        return found;
    }

    /** Refuses a schema that holds, however deep, a reference that leads nowhere. */
    void check(JsonNode schema) {
        Set<JsonNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<JsonNode> open = new ArrayDeque<>(List.of(schema));
        while (!open.isEmpty()) {
            JsonNode next = open.pop();
            if (!seen.add(next)) {
                continue;
            }
            if (next.path("$ref").isTextual()) {
                resolve(next);
                open.push(target(next.get("$ref").asText()));
            }
            subschemas(next).forEach(open::push);
        }
    }

    static Stream<JsonNode> subschemas(JsonNode schema) {
        return Stream.concat(
                        Stream.of("items", "additionalProperties").map(schema::path),
                        Stream.of("properties", "allOf", "anyOf", "oneOf", "prefixItems")
                                .flatMap(keyword -> schema.path(keyword).valueStream()))
                .filter(JsonNode::isObject);
    }

    /** Runs a reading step, and puts the place before what it refuses. */
    static <T> T at(String place, Supplier<T> step) {
        try {
            return step.get();
        } catch (Rejected e) {
            throw Rejected.badInput(place + ": " + e.failure().message());
        }
    }

    private JsonNode target(String reference) {
        if (!reference.startsWith("#")) {
            throw Rejected.badInput("$ref '" + reference
                    + "' leads out of the file, and is never followed; bundle the parts into one file");
        }
        JsonNode target = PortableSchema.pointedAt(root, reference);
        if (target.isMissingNode()) {
            throw Rejected.badInput("$ref '" + reference + "' leads to nothing");
        }
        return target;
    }
}
