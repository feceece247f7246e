package dev.bridle.eval.bench;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** WebArena's {@code string_match} and {@code url_match}. */
final class WebArenaRules {
    private static final String IMPOSSIBLE = "N/A";

    /** Close to NLTK's word tokens, which WebArena uses: "6." holds the word 6, and "6.5" and "6,000" do not. */
    private static final Pattern WORD_BREAK =
            Pattern.compile("[\\s;@#$%&?!*()\\[\\]{}<>\"]|[:,](?!\\d)|\\.(?=[\\s\"')\\]]|$)|--|'s\\b");

    private WebArenaRules() {}

    static boolean needsJudge(JsonNode references) {
        return references.has("fuzzy_match")
                && !IMPOSSIBLE.equals(references.path("fuzzy_match").textValue());
    }

    /** An impossible task passes with {@code N/A} alone, where WebArena would also let its judge accept a reason. */
    static boolean textMatches(JsonNode references, UnaryOperator<String> withSites, String answer) {
        String given = cleaned(cleaned(answer));
        return !references.isEmpty()
                && references.propertyStream().allMatch(rule -> {
                    JsonNode expected = rule.getValue();
                    if (!rule.getKey().equals("must_include")) {
                        return given.equals(cleaned(withSites.apply(expected.asText())));
                    }
                    return expected.valueStream()
                            .map(phrase -> cleaned(withSites.apply(phrase.asText())))
                            .allMatch(phrase -> (expected.size() == 1 && phrase.length() == 1)
                                    ? WORD_BREAK.splitAsStream(given).anyMatch(phrase::equals)
                                    : given.contains(phrase));
                });
    }

    /** The address contains some reference's host and path, and each query key of any has one of their values. */
    static boolean addressMatches(String references, String address) {
        Map<String, List<String>> given = new HashMap<>();
        String givenPlace = split(address, given);
        Map<String, List<String>> expected = new HashMap<>();
        List<String> places = Pattern.compile(" |OR| ", Pattern.LITERAL)
                .splitAsStream(references)
                .map(reference -> split(reference, expected))
                .toList();
        return places.stream().anyMatch(givenPlace::contains)
                && expected.entrySet().stream()
                        .allMatch(key ->
                                !Collections.disjoint(key.getValue(), given.getOrDefault(key.getKey(), List.of())));
    }

    /** Gives the host and path, and adds the query to {@code query}. Browsers show addresses that URI refuses. */
    private static String split(String address, Map<String, List<String>> query) {
        String[] parts = address.replaceFirst("/+$", "")
                .replaceFirst("^\\w+://", "")
                .replaceFirst("#.*", "")
                .split("\\?", 2);
        for (String pair : parts.length == 2 ? parts[1].split("&", -1) : new String[0]) {
            String[] sides = pair.split("=", 2);
            if (sides.length == 2 && !sides[1].isEmpty()) {
                query.computeIfAbsent(decoded(sides[0]), key -> new ArrayList<>())
                        .add(decoded(sides[1]));
            }
        }
        return parts[0];
    }

    private static String decoded(String text) {
        return URLDecoder.decode(text.replaceAll("%(?!\\p{XDigit}{2})", "%25"), StandardCharsets.UTF_8);
    }

    private static String cleaned(String text) {
        return text.strip().replaceFirst("(?s)^(['\"])(.*)\\1$", "$2").toLowerCase(Locale.ROOT);
    }
}
