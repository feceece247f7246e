package dev.bridle.store.internal.search;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Turns text into an index's terms, the same on every database. Their own tokenizers take a run of Chinese for one word,
 * so a script without spaces is indexed by character and by pair of characters, and searched by pair. Terms are stored:
 * a change here needs a new index.
 */
public final class Analyzer {
    private static final String CJK = "\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsHangul}ー";

    /** Latin, Greek, Cyrillic, Hebrew and Arabic accents, and emoji's selectors. Other scripts' marks are letters. */
    private static final Pattern ACCENTS =
            Pattern.compile("[[\\u0300-\\u036F\\u0591-\\u065F\\uFE00-\\uFE0F]&&\\p{M}]+");

    private static final int MAX_TERM_CHARS = 200;

    /** Ignores case and accents. Emoji and the signs in {@code C++}, {@code C#}, {@code 5%} and {@code $5} count. */
    public static final Analyzer FOLDING =
            new Analyzer(CJK + "\\p{IsThai}\\p{IsLao}\\p{IsKhmer}\\p{IsMyanmar}\\p{So}\\p{Sc}%+#", Analyzer::fold);

    /** Ignores case alone, for an index that folds and stems by itself. */
    public static final Analyzer LOWER_CASE = new Analyzer(
            CJK, text -> Normalizer.normalize(text, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT));

    /** A word of a query, or a run of a script that has no spaces. */
    public record Word(String text, boolean unspaced) {
        /** A text holds the word if it has all of these. */
        public List<String> terms() {
            List<String> pairs = unspaced ? grams(text, 2) : List.of();
            return pairs.isEmpty() ? List.of(text) : pairs;
        }
    }

    private final Pattern word;
    private final UnaryOperator<String> normalizer;

    private Analyzer(String unspaced, UnaryOperator<String> normalizer) {
        // A script's test is slow, so each class first settles what it can of ASCII.
        this.word = Pattern.compile("([[^\\w\\s]&&[" + unspaced + "]]+)"
                + "|[\\p{Alnum}[\\P{ASCII}&&[\\p{L}\\p{N}\\p{M}]&&[^" + unspaced + "]]]+");
        this.normalizer = normalizer;
    }

    public List<Word> words(String text) {
        return word.matcher(normalizer.apply(text))
                .results()
                .map(Analyzer::wordOf)
                .toList();
    }

    /** What is indexed of a text, in order. */
    public List<String> terms(String text) {
        List<String> terms = new ArrayList<>();
        for (Word found : words(text)) {
            if (found.unspaced()) {
                terms.addAll(grams(found.text(), 1));
                terms.addAll(grams(found.text(), 2));
            } else {
                terms.add(found.text());
            }
        }
        return terms;
    }

    /** Where the word first stands in the text as it was written, or else 0. */
    int locate(Word wanted, String text) {
        return word.matcher(text)
                .results()
                .mapToInt(found -> {
                    int at = normalizer.apply(found.group()).indexOf(wanted.text());
                    return at == 0 || (at > 0 && wanted.unspaced()) ? Math.min(found.start() + at, found.end()) : -1;
                })
                .filter(at -> at >= 0)
                .findFirst()
                .orElse(0);
    }

    /** PostgreSQL refuses a term of 2 KB. */
    private static Word wordOf(MatchResult found) {
        boolean unspaced = found.group(1) != null;
        return new Word(unspaced ? found.group() : Snippet.head(found.group(), MAX_TERM_CHARS), unspaced);
    }

    /** By way of upper case, so that ß is ss and ı is i. Some letters have an accent that Unicode does not split off. */
    private static String fold(String text) {
        String bare = ACCENTS.matcher(Normalizer.normalize(text, Normalizer.Form.NFKD))
                .replaceAll("");
        return Normalizer.normalize(bare.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT), Normalizer.Form.NFC)
                .replace('ς', 'σ')
                .replace('ø', 'o')
                .replace('ł', 'l')
                .replace('đ', 'd')
                .replace("ß", "ss")
                .replace("æ", "ae")
                .replace("œ", "oe");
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
