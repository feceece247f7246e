package dev.bridle.eval.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.bridle.schema.Json;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Judges one argument as BFCL's checker does, oddities included, so that scores can be compared. Among a parameter's
 * alternatives, the empty string is a marker: the parameter may be left out.
 */
final class BfclArguments {
    private static final Pattern IGNORED = Pattern.compile("[ ,./\\-_*^]");

    private BfclArguments() {}

    static boolean accepts(JsonNode declared, JsonNode alternatives, JsonNode given) {
        BfclKind demanded = BfclKind.demandedBy(declared.path("type").asText("any"));
        JsonNode value =
                demanded == BfclKind.NUMBER && given.isIntegralNumber() ? new DoubleNode(given.doubleValue()) : given;
        // Some ground truth holds a variable's name, or null, in place of a value of the declared type.
        BfclKind written = kindWritten(alternatives).orElse(demanded);
        if (BfclKind.of(value) != demanded) {
            return BfclKind.of(value) == written && any(alternatives, value, BfclArguments::equal);
        }
        BfclKind items = BfclKind.demandedBy(declared.path("items").path("type").asText("any"));
        if (demanded == BfclKind.ARRAY
                && declared.has("items")
                && !any(alternatives, value, (list, alternative) -> admitsElements(alternative, list, items))) {
            return false;
        }
        if (written != demanded) {
            return any(alternatives, value, BfclArguments::equal);
        }
        BiPredicate<JsonNode, JsonNode> element = items == BfclKind.OBJECT ? BfclArguments::fits : BfclArguments::alike;
        return switch (demanded) {
            case OBJECT -> any(alternatives, value, BfclArguments::fits);
            case ARRAY ->
                any(
                        alternatives,
                        value,
                        (list, alternative) ->
                                inOrder(list, isMarker(alternative) ? Json.array() : alternative, element));
            default -> any(alternatives, value, BfclArguments::alike);
        };
    }

    static boolean omitsOnlyWhatItMay(JsonNode given, JsonNode template) {
        return template.propertyStream()
                .allMatch(key ->
                        given.has(key.getKey()) || key.getValue().valueStream().anyMatch(BfclArguments::isMarker));
    }

    private static boolean admitsElements(JsonNode alternative, JsonNode list, BfclKind items) {
        BfclKind written = kindWritten(alternative).orElse(items);
        return !alternative.isArray()
                || list.valueStream().map(BfclKind::of).allMatch(kind -> kind == items || kind == written);
    }

    /** A template gives each key its own alternatives. It goes one level deep, and checks no kinds. */
    private static boolean fits(JsonNode given, JsonNode template) {
        return given.isObject()
                && template.isObject()
                && given.propertyStream()
                        .allMatch(key -> any(template.path(key.getKey()), key.getValue(), BfclArguments::alike))
                && omitsOnlyWhatItMay(given, template);
    }

    private static boolean inOrder(JsonNode list, JsonNode other, BiPredicate<JsonNode, JsonNode> matches) {
        return other.isArray()
                && list.size() == other.size()
                && IntStream.range(0, list.size()).allMatch(i -> matches.test(list.get(i), other.get(i)));
    }

    private static boolean any(JsonNode alternatives, JsonNode value, BiPredicate<JsonNode, JsonNode> matches) {
        return alternatives.valueStream().anyMatch(alternative -> matches.test(value, alternative));
    }

    private static Optional<BfclKind> kindWritten(JsonNode alternatives) {
        return alternatives
                .valueStream()
                .filter(value -> !isMarker(value))
                .findFirst()
                .map(BfclKind::of);
    }

    private static boolean isMarker(JsonNode value) {
        return "".equals(value.textValue());
    }

    private static boolean alike(JsonNode a, JsonNode b) {
        return equal(normalised(a), normalised(b));
    }

    private static JsonNode normalised(JsonNode value) {
        if (!value.isTextual()) {
            return value;
        }
        String kept = IGNORED.matcher(value.textValue()).replaceAll("");
        return new TextNode(kept.toLowerCase(Locale.ROOT).replace('\'', '"'));
    }

    /** Python's {@code ==}: deep, with 5 equal to 5.0 and true equal to 1. */
    private static boolean equal(JsonNode a, JsonNode b) {
        return a.equals(
                (x, y) -> {
                    if (isFiniteNumber(x) && isFiniteNumber(y)) {
                        return exactly(x).compareTo(exactly(y));
                    }
                    return x.equals(y) ? 0 : 1;
                },
                b);
    }

    private static boolean isFiniteNumber(JsonNode value) {
        return value.isBoolean() || value.isIntegralNumber() || (value.isNumber() && Double.isFinite(value.asDouble()));
    }

    private static BigDecimal exactly(JsonNode number) {
        return number.isIntegralNumber() ? number.decimalValue() : new BigDecimal(number.asDouble());
    }
}
