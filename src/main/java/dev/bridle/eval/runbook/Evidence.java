package dev.bridle.eval.runbook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.bridle.eval.report.DebugReport;
import dev.bridle.schema.Json;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Fills a runbook's blanks: {@code {{fact}}} from the bad run, and {@code {{good.fact}}} from a run that went well. */
record Evidence(Optional<DebugReport> bad, Optional<DebugReport> good) {
    private static final Pattern BLANK = Pattern.compile("\\{\\{\\s*(good\\.)?([^{}]*?)\\s*}}");

    static Evidence none() {
        return new Evidence(Optional.empty(), Optional.empty());
    }

    static String asText(JsonNode value) {
        return value.isArray()
                ? value.valueStream().map(JsonNode::asText).collect(Collectors.joining(", "))
                : value.asText();
    }

    /** A blank that cannot be filled stays, for the reader to fill. */
    String fill(String text) {
        return BLANK.matcher(text)
                .replaceAll(blank -> Matcher.quoteReplacement(
                        valueOf(blank).map(Evidence::asText).orElse(blank.group())));
    }

    /** A blank that is a whole value keeps the fact's type, and is left out if it cannot be filled. */
    Optional<JsonNode> fill(JsonNode template) {
        if (template.isTextual()) {
            Matcher whole = BLANK.matcher(template.textValue());
            return whole.matches() ? valueOf(whole) : Optional.of(new TextNode(fill(template.textValue())));
        }
        if (template.isArray()) {
            ArrayNode list = Json.array();
            template.valueStream()
                    .flatMap(item -> fill(item).stream())
                    .flatMap(item -> item.isArray() ? item.valueStream() : Stream.of(item))
                    .forEach(list::add);
            return list.isEmpty() ? Optional.empty() : Optional.of(list);
        }
        if (template.isObject()) {
            ObjectNode object = Json.object();
            template.forEachEntry((key, value) -> fill(value).ifPresent(filled -> object.set(key, filled)));
            return Optional.of(object);
        }
        return Optional.of(template);
    }

    private Optional<JsonNode> valueOf(MatchResult blank) {
        Fact fact = Fact.named(blank.group(2));
        return (blank.group(1) == null ? bad : good).flatMap(fact::of);
    }
}
