package dev.bridle.tool.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.schema.Json;
import dev.bridle.schema.Rejected;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/**
 * Rewrites a server's schema, of any draft, in the plain JSON Schema 2020-12 that vendors and Bridle's validator all
 * take. What cannot be said that way is left for the server to check: the result may accept more, but never less.
 * A schema that declares 2020-12 and needs no mending is kept as it is.
 */
public final class PortableSchema {
    public static final List<String> UNIONS = List.of("anyOf", "oneOf", "allOf");

    private static final int MAX_DEPTH = 100;

    /** References can multiply a schema's size, so none is written out after this many subschemas. */
    private static final int MAX_SUBSCHEMAS = 2_000;

    private static final Set<String> TYPES =
            Set.of("object", "array", "string", "number", "integer", "boolean", "null");

    /** Lookarounds, named groups, nested sets, and escapes on which the dialects of regular expressions differ. */
    private static final Pattern DIALECT =
            Pattern.compile("\\(\\?[^:]|\\[[^\\]]*(\\[|&&)|\\\\[^dDwWsSbnrt^$\\\\.*+?()\\[\\]{}|/-]");

    private final JsonNode root;
    private final Set<JsonNode> enclosing = Collections.newSetFromMap(new IdentityHashMap<>());
    private int subschemas;
    private int loosenings;
    private boolean mended;

    private PortableSchema(JsonNode root) {
        this.root = root;
    }

    public static ObjectNode of(JsonNode schema) {
        if (depthOf(schema) > MAX_DEPTH) {
            throw Rejected.badInput("its schema is nested more than " + MAX_DEPTH + " deep");
        }
        PortableSchema rewriter = new PortableSchema(schema);
        ObjectNode rewritten = rewriter.rewrite(schema);
        boolean sound = rewriter.loosenings == 0
                && !rewriter.mended
                && schema.has("properties")
                && schema.path("$schema").asText().equals("https://json-schema.org/draft/2020-12/schema");
        ObjectNode portable = (sound ? schema.<ObjectNode>deepCopy() : rewritten).put("type", "object");
        // Some servers show a model nothing but the top level's properties.
        Map<String, Set<JsonNode>> ofBranches = new LinkedHashMap<>();
        gatherProperties(rewritten, ofBranches);
        ObjectNode properties = portable.withObjectProperty("properties");
        ofBranches.forEach((name, forms) -> properties.putIfAbsent(
                name, forms.size() == 1 ? forms.iterator().next().deepCopy() : Json.tree(Map.of("anyOf", forms))));
        return portable;
    }

    /** A schema of any type that is part of a larger document, in which its references are looked up. */
    public static ObjectNode of(JsonNode schema, JsonNode document) {
        return new PortableSchema(document).rewrite(schema);
    }

    /** What a reference such as {@code #/a/b%20c} names in the document. It is a missing node for any other form. */
    public static JsonNode pointedAt(JsonNode document, String reference) {
        return reference.matches("#/([^%]|%\\p{XDigit}{2})*+")
                ? document.at(URLDecoder.decode(reference.substring(1).replace("+", "%2B"), StandardCharsets.UTF_8))
                : MissingNode.getInstance();
    }

    private static void gatherProperties(JsonNode schema, Map<String, Set<JsonNode>> found) {
        for (Map.Entry<String, JsonNode> property : schema.path("properties").properties()) {
            found.computeIfAbsent(property.getKey(), name -> new LinkedHashSet<>())
                    .add(property.getValue());
        }
        UNIONS.forEach(keyword -> schema.path(keyword).forEach(branch -> gatherProperties(branch, found)));
    }

    private ObjectNode rewrite(JsonNode schema) {
        ObjectNode out = Json.object();
        if (!schema.isObject()) {
            loosenings += schema.asBoolean() ? 0 : 1;
            return out;
        }
        subschemas++;
        enclosing.add(schema);
        int before = loosenings;
        schema.properties().forEach(each -> copy(each.getKey(), each.getValue(), schema, out));
        upgrade(schema, out);
        follow(schema.path(schema.has("$ref") ? "$ref" : "$dynamicRef"), out);
        enclosing.remove(schema);
        if (loosenings > before) {
            // These refuse more when a subschema accepts more.
            out.remove(
                    List.of("not", "if", "then", "else", "maxContains", "unevaluatedProperties", "unevaluatedItems"));
            if (out.has("oneOf")) {
                out.putIfAbsent("anyOf", out.remove("oneOf"));
            }
        }
        // OpenAI refuses a request in which either is missing.
        if (out.path("type").toString().contains("object")) {
            mended |= !out.has("properties");
            out.withObjectProperty("properties");
        }
        if (out.path("type").toString().contains("array")) {
            mended |= !out.has("items");
            out.withObjectProperty("items");
        }
        return out;
    }

    /** A keyword that is not named here, or whose value is of the wrong kind, is dropped. */
    private void copy(String keyword, JsonNode value, JsonNode schema, ObjectNode out) {
        JsonNode kept =
                switch (keyword) {
                    case "const", "default" -> value;
                    case "title", "description", "format", "contentEncoding", "contentMediaType" ->
                        value.isTextual() ? value : null;
                    case "enum", "examples" -> value.isArray() && !value.isEmpty() ? value : null;
                    case "uniqueItems", "deprecated", "readOnly", "writeOnly" -> value.isBoolean() ? value : null;
                    case "minimum",
                            "maximum",
                            "exclusiveMinimum",
                            "exclusiveMaximum",
                            "multipleOf",
                            "minLength",
                            "maxLength",
                            "minItems",
                            "maxItems",
                            "minProperties",
                            "maxProperties",
                            "minContains",
                            "maxContains" -> value.isNumber() && Double.isFinite(value.asDouble()) ? value : null;
                    case "dependentRequired" -> value.isObject() ? value : null;
                    case "type" -> types(value, schema.path("nullable").asBoolean());
                    case "additionalProperties", "unevaluatedProperties", "unevaluatedItems" ->
                        value.isBoolean() ? value : value.isObject() ? rewrite(value) : null;
                    case "items", "contains", "propertyNames", "not", "if", "then", "else" ->
                        value.isObject() || value.isBoolean() ? rewrite(value) : null;
                    case "anyOf", "oneOf", "allOf", "prefixItems" ->
                        value.isArray() && !value.isEmpty() ? rewriteAll(value) : null;
                    case "properties", "patternProperties", "dependentSchemas" -> rewriteNamed(value);
                    default -> null;
                };
        if (kept != null && !kept.isMissingNode()) {
            out.set(keyword, kept);
            mended |= keyword.equals("type") && !kept.equals(value);
        } else {
            mended |= keyword.equals("required")
                    ? !value.isArray()
                    : !keyword.matches("\\$(schema|defs|ref|anchor)|pattern");
        }
    }

    /** The keywords that older drafts spelt in another way, or that depend on their neighbours. */
    private void upgrade(JsonNode schema, ObjectNode out) {
        if (schema.path("items").isArray() && !schema.path("items").isEmpty()) {
            out.set("prefixItems", rewriteAll(schema.get("items")));
        }
        for (String bound : List.of("Minimum", "Maximum")) {
            String inclusive = bound.toLowerCase(Locale.ROOT);
            if (schema.path("exclusive" + bound).booleanValue() && out.has(inclusive)) {
                out.set("exclusive" + bound, out.remove(inclusive));
            }
        }
        Set<String> required = new LinkedHashSet<>();
        schema.path("required").forEach(name -> required.add(name.asText()));
        schema.path("properties").properties().stream()
                .filter(property -> property.getValue().path("required").booleanValue())
                .forEach(property -> required.add(property.getKey()));
        if (!required.isEmpty()) {
            out.set("required", Json.tree(required));
        }
        String pattern = schema.path("pattern").textValue();
        if (pattern != null && isPortable(pattern)) {
            out.put("pattern", pattern);
        } else if (pattern != null) {
            loosen(out, "It must match the regular expression " + pattern);
        }
        if (!out.path("patternProperties").propertyStream().allMatch(each -> isPortable(each.getKey()))) {
            loosen(out.remove(List.of("patternProperties", "additionalProperties")), "");
        }
    }

    /** Writes a reference out. One that is recursive, or leads to another document, stands for any value. */
    private void follow(JsonNode reference, ObjectNode out) {
        if (!reference.isTextual()) {
            return;
        }
        JsonNode target = find(reference.asText());
        if (enclosing.contains(target)) {
            copy("type", target.path("type"), target, out);
            loosen(out, "It has the same form as the value that holds it.");
        } else if (!target.isObject() || subschemas > MAX_SUBSCHEMAS || enclosing.size() > MAX_DEPTH / 4) {
            loosen(out, "");
        } else if (out.has("properties") || out.has("required")) {
            out.withArrayProperty("allOf").add(rewrite(target));
        } else {
            rewrite(target).properties().forEach(each -> out.putIfAbsent(each.getKey(), each.getValue()));
        }
    }

    private JsonNode find(String reference) {
        String local =
                reference.replaceFirst("^" + Pattern.quote(root.path("$id").asText()) + "(?=#)", "");
        if (local.equals("#")) {
            return root;
        }
        if (local.startsWith("#/")) {
            return pointedAt(root, local);
        }
        return Stream.concat(
                        root.path("$defs").valueStream(),
                        root.path("definitions").valueStream())
                .filter(each -> local.equals(each.path("$id").asText())
                        || local.equals("#" + each.path("$anchor").asText()))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    private JsonNode types(JsonNode written, boolean nullable) {
        Set<String> types = new LinkedHashSet<>();
        (written.isArray() ? written : List.of(written))
                .forEach(type -> types.add(type.asText().toLowerCase(Locale.ROOT)));
        if (types.isEmpty() || !TYPES.containsAll(types)) {
            loosenings++;
            return MissingNode.getInstance();
        }
        if (nullable) {
            types.add("null");
        }
        return Json.tree(types.size() == 1 ? types.iterator().next() : types);
    }

    private ArrayNode rewriteAll(JsonNode schemas) {
        ArrayNode all = Json.array();
        schemas.forEach(schema -> all.add(rewrite(schema)));
        return all;
    }

    /** A property whose schema is {@code false} may not be given, so the model is not shown it. */
    private ObjectNode rewriteNamed(JsonNode schemas) {
        ObjectNode named = Json.object();
        for (Map.Entry<String, JsonNode> each : schemas.properties()) {
            ObjectNode rewritten = rewrite(each.getValue());
            if (each.getValue().asBoolean(true)) {
                named.set(each.getKey(), rewritten);
            }
        }
        return named;
    }

    private void loosen(ObjectNode schema, String note) {
        loosenings++;
        if (!note.isEmpty()) {
            schema.put("description", (schema.path("description").asText() + " " + note).strip());
        }
    }

    private static boolean isPortable(String pattern) {
        try {
            Pattern.compile(pattern);
            return !DIALECT.matcher(pattern).find();
        } catch (PatternSyntaxException e) {
            return false;
        }
    }

    private static int depthOf(JsonNode value) {
        int deepest = 0;
        for (JsonNode inner : value) {
            deepest = Math.max(deepest, depthOf(inner));
        }
        return deepest + 1;
    }
}
