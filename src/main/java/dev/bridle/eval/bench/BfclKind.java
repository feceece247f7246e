package dev.bridle.eval.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.schema.Rejected;
import java.util.Locale;

/** The Python type that a JSON value has for BFCL's checker. A number's spelling decides: 5.0 is not an integer. */
enum BfclKind {
    STRING,
    INTEGER,
    NUMBER,
    BOOLEAN,
    ARRAY,
    OBJECT,
    NULL;

    static BfclKind of(JsonNode value) {
        return switch (value.getNodeType()) {
            case STRING -> STRING;
            case NUMBER -> value.isIntegralNumber() ? INTEGER : NUMBER;
            case BOOLEAN -> BOOLEAN;
            case ARRAY -> ARRAY;
            case OBJECT -> OBJECT;
            default -> NULL;
        };
    }

    static BfclKind demandedBy(String schemaType) {
        return switch (schemaType) {
            case "string", "any" -> STRING;
            case "integer" -> INTEGER;
            case "float" -> NUMBER;
            case "boolean" -> BOOLEAN;
            case "array", "tuple" -> ARRAY;
            case "dict" -> OBJECT;
            default -> throw Rejected.badInput("'" + schemaType + "' is not a type of BFCL's Python categories");
        };
    }

    String jsonSchemaType() {
        return name().toLowerCase(Locale.ROOT);
    }
}
