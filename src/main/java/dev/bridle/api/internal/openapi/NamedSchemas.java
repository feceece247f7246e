package dev.bridle.api.internal.openapi;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.ClassUtil;
import dev.bridle.agent.AgentEvent;
import dev.bridle.agent.Command;
import dev.bridle.agent.Fingerprint;
import dev.bridle.agent.Stored;
import dev.bridle.api.internal.request.RunRequest;
import dev.bridle.schema.Block;
import dev.bridle.schema.Failure;
import dev.bridle.schema.Json;
import dev.bridle.schema.Message;
import dev.bridle.schema.TokenUsage;
import dev.bridle.tool.Decision;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JSON Schemas of Java types, as {@link Json} writes and reads them. */
final class NamedSchemas {
    static final ObjectNode BYTES = of("string").put("format", "binary");

    private static final String PLACE = "#/components/schemas/";

    /** Their {@code blocks} may hold files, which Java keeps apart. */
    private static final Set<Class<?>> PROMPTS = Set.of(Command.Prompt.class, Command.Steer.class, RunRequest.class);

    private record Use(Class<?> type, boolean isRequest) {}

    private final String prefix;
    private final Map<String, ObjectNode> named = new TreeMap<>();
    private final Map<Use, String> names = new HashMap<>();

    /** {@code prefix} keeps the names apart from an application's own. */
    NamedSchemas(String prefix) {
        this.prefix = prefix;
        EventSchemas.addTo(this);
        nameBothWays(Stored.class, "StoredEvent");
        nameBothWays(AgentEvent.class, "Event");
        nameBothWays(Block.class, "Block");
        nameBothWays(Failure.class, "Failure");
        nameBothWays(TokenUsage.class, "Usage");
        nameBothWays(Fingerprint.class, "Fingerprint");
        names.put(new Use(Message.class, false), "Message");
        names.put(new Use(Message.class, true), "MessageInput");
    }

    static ObjectNode of(String type) {
        return Json.object().put("type", type);
    }

    static ObjectNode constant(String value) {
        return of("string").set("enum", Json.array().add(value));
    }

    static String pascalCase(String words) {
        return Pattern.compile("(?:^|[\\W_])+(\\w?)")
                .matcher(words)
                .replaceAll(found -> found.group(1).toUpperCase(Locale.ROOT));
    }

    ObjectNode answer(Type type) {
        return schemaOf(Json.MAPPER.constructType(type), false);
    }

    ObjectNode request(Type type) {
        return schemaOf(Json.MAPPER.constructType(type), true);
    }

    boolean requiresFields(ObjectNode reference) {
        ObjectNode schema = named.get(reference.path("$ref").asText().replace(PLACE + prefix, ""));
        return schema != null && (schema.has("required") || schema.has("oneOf"));
    }

    ObjectNode all() {
        ObjectNode all = Json.object();
        named.forEach((name, schema) -> all.set(prefix + name, schema));
        return all;
    }

    void define(String name, ObjectNode schema) {
        named.put(name, schema);
    }

    ObjectNode reference(String name) {
        return Json.object().put("$ref", PLACE + prefix + name);
    }

    /** Takes the members' names by their {@code type}. */
    ObjectNode union(Map<String, String> members) {
        ObjectNode union = Json.object();
        ArrayNode choices = union.putArray("oneOf");
        ObjectNode mapping =
                union.putObject("discriminator").put("propertyName", "type").putObject("mapping");
        members.forEach((type, name) -> {
            choices.add(reference(name));
            mapping.set(type, reference(name).get("$ref"));
        });
        return union;
    }

    private void nameBothWays(Class<?> type, String name) {
        names.put(new Use(type, true), name);
        names.put(new Use(type, false), name);
    }

    private ObjectNode schemaOf(JavaType type, boolean isRequest) {
        Class<?> raw = Objects.requireNonNullElse(ClassUtil.primitiveType(type.getRawClass()), type.getRawClass());
        if (raw == String.class || raw == boolean.class) {
            return of(raw == String.class ? "string" : "boolean");
        } else if (raw == int.class || raw == long.class) {
            return of("integer").put("format", raw == int.class ? "int32" : "int64");
        } else if (raw == double.class || raw == float.class || raw == BigDecimal.class) {
            return of("number");
        } else if (raw == Instant.class || raw == LocalDate.class) {
            return of("string").put("format", raw == Instant.class ? "date-time" : "date");
        } else if (raw == byte[].class || raw == InputStream.class) {
            return isRequest ? BYTES.deepCopy() : Json.object();
        } else if (type.isReferenceType()) {
            return schemaOf(type.getContentType(), isRequest);
        } else if (type.isMapLikeType()) {
            return of("object").set("additionalProperties", schemaOf(type.getContentType(), isRequest));
        } else if (type.isContainerType()) {
            return of("array").set("items", schemaOf(type.getContentType(), isRequest));
        } else if (raw.isEnum()) {
            return of("string").set("enum", Json.tree(raw.getEnumConstants()));
        }
        return raw.getName().startsWith("dev.bridle.") ? reference(nameOf(new Use(raw, isRequest))) : Json.object();
    }

    private String nameOf(Use use) {
        String known = names.get(use);
        if (known != null) {
            return known;
        }
        // SessionsResource.Change is SessionsChange, and RunsResource.RunList only RunList.
        String own = use.type
                .getName()
                .replaceFirst(".*\\.", "")
                .replaceFirst("^(\\w+)(ies|s)?(Resource)?\\$(?=\\1)", "")
                .replaceAll("(Resource)?\\$", "");
        String name = Stream.of(
                        own,
                        own + (use.isRequest ? "Input" : "Output"),
                        pascalCase(use.type.getName()) + (use.isRequest ? "Input" : ""))
                .filter(free -> !named.containsKey(free))
                .findFirst()
                .orElseThrow();
        // The name is taken first, since a type may hold itself.
        ObjectNode schema = Json.object();
        names.put(use, name);
        named.put(name, schema);
        JsonSubTypes members = use.type.getAnnotation(JsonSubTypes.class);
        schema.setAll(members == null ? objectOf(use) : unionOf(members, use.isRequest));
        return name;
    }

    private ObjectNode unionOf(JsonSubTypes subtypes, boolean isRequest) {
        Map<String, String> members = new LinkedHashMap<>();
        for (JsonSubTypes.Type subtype : subtypes.value()) {
            String type = subtype.name().isEmpty()
                    ? subtype.value().getAnnotation(JsonTypeName.class).value()
                    : subtype.name();
            String name = nameOf(new Use(subtype.value(), isRequest));
            ObjectNode member = Objects.requireNonNull(named.get(name));
            member.withObjectProperty("properties").set("type", constant(type));
            member.withArrayProperty("required").insert(0, "type");
            members.put(type, name);
        }
        return union(members);
    }

    private ObjectNode objectOf(Use use) {
        BeanDescription bean = Json.MAPPER.getSerializationConfig().introspect(Json.MAPPER.constructType(use.type));
        if (bean.findJsonValueAccessor() != null) {
            return schemaOf(bean.findJsonValueAccessor().getType(), use.isRequest);
        }
        ObjectNode schema = of("object");
        for (BeanPropertyDefinition property : bean.findProperties()) {
            if (property.getAccessor().hasAnnotation(JsonUnwrapped.class)) {
                ObjectNode inner = objectOf(new Use(property.getRawPrimaryType(), use.isRequest));
                schema.withObjectProperty("properties").setAll(inner.withObjectProperty("properties"));
                inner.path("required")
                        .forEach(name -> schema.withArrayProperty("required").add(name));
            } else {
                schema.withObjectProperty("properties")
                        .set(property.getName(), schemaOf(property.getPrimaryType(), use.isRequest));
                if (isRequired(bean, property, use.isRequest)) {
                    schema.withArrayProperty("required").add(property.getName());
                }
            }
        }
        if (PROMPTS.contains(use.type)) {
            schema.withObject("/properties/blocks").set("items", reference("PromptBlock"));
        } else if (use.type == Command.Approve.class) {
            // Only a rule can ask.
            schema.withObject("/properties/decision").set("enum", Json.tree(List.of(Decision.ALLOW, Decision.DENY)));
        }
        return schema;
    }

    /** A request may leave out a primitive, and an answer what {@link JsonInclude} drops. */
    private static boolean isRequired(BeanDescription bean, BeanPropertyDefinition property, boolean isRequest) {
        JsonInclude.Include inclusion = bean.findPropertyInclusion(JsonInclude.Value.empty())
                .withOverrides(property.findInclusion())
                .getValueInclusion();
        boolean isNullable = property.getAccessor().getMember() instanceof Method getter
                && getter.getAnnotatedReturnType().isAnnotationPresent(Nullable.class);
        return !isNullable
                && !property.getPrimaryType().isReferenceType()
                && !(isRequest && property.getPrimaryType().isPrimitive())
                && inclusion != JsonInclude.Include.NON_EMPTY
                && inclusion != JsonInclude.Include.NON_DEFAULT;
    }
}
