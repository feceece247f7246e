package dev.bridle.telemetry;

import java.util.List;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/**
 * Finds secrets in one pass. Each character costs a shift and a look-up: a rolling hash of the last three characters
 * says whether any rule could begin there, and only then is a pattern tried.
 */
final class SecretScanner {
    private static final int HASH_BITS_PER_CHAR = 5;
    private static final int HASH_SIZE = 1 << (HASH_BITS_PER_CHAR * Secrets.SHOWN);

    /** A secret from {@code start} to {@code end}; or, when not {@code certain}, what more text could make one. */
    record Match(int start, int end, boolean certain) {}

    private final List<SecretRule> rules;
    private final boolean[] leads = new boolean[HASH_SIZE];

    SecretScanner(List<SecretRule> rules) {
        this.rules = List.copyOf(rules);
        rules.forEach(rule -> leads[rule.lead().chars().reduce(0, SecretScanner::roll)] = true);
    }

    List<SecretRule> rules() {
        return rules;
    }

    /** The first match at or after {@code from}. In a {@code whole} text, every match is certain. */
    @Nullable
    Match find(String text, int from, boolean whole) {
        int hash = 0;
        for (int i = from; i < text.length(); i++) {
            hash = roll(hash, text.charAt(i));
            int start = i + 1 - Secrets.SHOWN;
            if (leads[hash] && start >= from) {
                Match match = longestAt(text, start, whole);
                if (match != null) {
                    return match;
                }
            }
        }
        return null;
    }

    private @Nullable Match longestAt(String text, int start, boolean whole) {
        int end = start;
        for (SecretRule rule : rules) {
            if (text.startsWith(rule.lead(), start)) {
                Matcher matcher = rule.pattern()
                        .matcher(text)
                        .region(start, text.length())
                        .useTransparentBounds(true);
                if (matcher.lookingAt()) {
                    end = Math.max(end, matcher.end());
                }
                if (!whole && matcher.hitEnd()) {
                    return new Match(start, text.length(), false);
                }
            }
        }
        return end == start ? null : new Match(start, end, true);
    }

    private static int roll(int hash, int character) {
        return ((hash << HASH_BITS_PER_CHAR) ^ character) & (HASH_SIZE - 1);
    }
}
