package dev.bridle.eval.report;

/** Shortens text for a report. */
public final class Excerpt {

    private Excerpt() {}

    /** At most this many characters, and an ellipsis if there were more. A surrogate pair is never split. */
    public static String of(String text, int length) {
        return text.codePointCount(0, text.length()) <= length
                ? text
                : text.substring(0, text.offsetByCodePoints(0, length)) + "…";
    }

    /** As {@link #of}, on one line and without control characters, which a terminal would obey. */
    public static String line(String text, int length) {
        return of(text.replaceAll("[\\s\\p{Cc}\\p{Zl}\\p{Zp}]+", " ").strip(), length);
    }
}
