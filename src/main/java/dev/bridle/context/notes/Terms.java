package dev.bridle.context.notes;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Prepares text for FTS5, whose tokenizers take a run of Chinese for one word. Such a run is indexed by character and
 * by pair of characters, and searched by pair. FTS5 itself stems the other words and folds their accents.
 */
final class Terms {
    private static final String UNSPACED = "\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsHangul}ー";
    private static final Pattern WORD =
            Pattern.compile("([" + UNSPACED + "]+)|[\\p{L}\\p{N}\\p{M}&&[^" + UNSPACED + "]]+");
    private static final int MAX_QUERY_TERMS = 64;

    /** Any word of a query makes a match, so without this list every question would find a source. */
    private static final Set<String> STOP_WORDS = Set.of(("a about an and any are as at be by can could did do does for"
                    + " from had has have how i if in is it its many me much my of on or our s should t that the their"
                    + " there this to us was we were what when where which who why will with would you your"
                    + " 什么 是什 怎么 怎样 如何 哪些 多少 这个 那个 一个 我们 的是 请问 是否")
            .split(" ", -1));

    private Terms() {}

    static String indexed(String text) {
        List<String> terms = new ArrayList<>();
        for (MatchResult word : words(text)) {
            if (word.group(1) == null) {
                terms.add(word.group());
            } else {
                terms.addAll(grams(word.group(), 1));
                terms.addAll(grams(word.group(), 2));
            }
        }
        return String.join(" ", terms);
    }

    /** An FTS5 expression in which nothing of the query is syntax; empty when the query has no word. */
    static String query(String text) {
        List<String> terms = new ArrayList<>();
        for (MatchResult word : words(text)) {
            List<String> pairs = word.group(1) == null ? List.of() : grams(word.group(), 2);
            terms.addAll(pairs.isEmpty() ? List.of(word.group()) : pairs);
        }
        if (!STOP_WORDS.containsAll(terms)) {
            terms.removeAll(STOP_WORDS);
        }
        return terms.stream()
                .distinct()
                .limit(MAX_QUERY_TERMS)
                .map(term -> '"' + term + '"')
                .collect(Collectors.joining(" OR "));
    }

    private static List<MatchResult> words(String text) {
        return WORD.matcher(Normalizer.normalize(text, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT))
                .results()
                .toList();
    }

    private static List<String> grams(String run, int length) {
        int[] characters = run.codePoints().toArray();
        List<String> grams = new ArrayList<>();
        for (int start = 0; start + length <= characters.length; start++) {
            grams.add(new String(characters, start, length));
        }
        return grams;
    }
}
