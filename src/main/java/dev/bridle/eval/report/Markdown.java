package dev.bridle.eval.report;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Puts anyone's text into Markdown as text: no link, image, tag or heading comes of it, in Obsidian either. */
public final class Markdown {
    private static final Pattern MARKUP = Pattern.compile(
            "[\\\\`*\\[\\]<>|~#$%=^&!{@]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])|^[-+]|:(?=//)|(?<=^\\d{1,9})[.)](?= |$)|(?<=www)\\.");
    private static final Pattern BACKTICKS = Pattern.compile("`+");

    private Markdown() {}

    /** On one line, fit for a table's cell. */
    public static String text(String text) {
        return MARKUP.matcher(Excerpt.line(text, Integer.MAX_VALUE)).replaceAll("\\\\$0");
    }

    /** Word for word, behind a fence that the text cannot close. */
    public static String block(String text) {
        int longest = BACKTICKS
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .mapToInt(String::length)
                .max()
                .orElse(0);
        String fence = "`".repeat(Math.max(3, longest + 1));
        return fence + "text\n" + text.replaceAll("[\\p{Cc}&&[^\\n\\t]]", "").stripTrailing() + "\n" + fence + "\n";
    }

    public static String list(List<String> items) {
        return items.stream().map(item -> "- " + text(item) + "\n").collect(Collectors.joining());
    }

    public static String table(List<String> header, List<List<String>> rows) {
        return row(header) + "|" + " --- |".repeat(header.size()) + "\n"
                + rows.stream().map(Markdown::row).collect(Collectors.joining());
    }

    /** A heading and its body; nothing, if the body is empty. */
    public static String section(String heading, String body) {
        return body.isEmpty() ? "" : "\n## " + heading + "\n\n" + body;
    }

    /** A table under a heading; nothing, if it has no rows. */
    public static String section(String heading, List<String> header, List<List<String>> rows) {
        return rows.isEmpty() ? "" : section(heading, table(header, rows));
    }

    private static String row(List<String> cells) {
        return cells.stream().map(Markdown::text).collect(Collectors.joining(" | ", "| ", " |\n"));
    }
}
