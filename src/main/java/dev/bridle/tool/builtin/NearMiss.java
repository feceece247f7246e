package dev.bridle.tool.builtin;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds a passage that a model has copied with other blanks or quotes, and fits the new text to what is really there. */
final class NearMiss {
    /** The match is from {@code start} up to {@code end}. */
    record Match(int start, int end) {}

    private static final String CURLY_QUOTES = "‘’‚“”„";
    private static final String QUOTES = "'\"" + CURLY_QUOTES;

    private NearMiss() {}

    /** The first two matches at most. Blanks around a line count for nothing, a run of them as one, all quotes alike. */
    static List<Match> find(String text, String wanted) {
        int[] origins = new int[text.length()];
        String loose = loosened(text, origins);
        String sought = loosened(wanted, new int[wanted.length()]);
        List<Match> found = new ArrayList<>();
        for (int at = sought.isBlank() ? -1 : loose.indexOf(sought);
                at >= 0 && found.size() < 2;
                at = loose.indexOf(sought, at + 1)) {
            int start = origins[at];
            int end = origins[at + sought.length() - 1] + 1;
            boolean blankFirst = isBlank(wanted.charAt(0));
            boolean blankLast = isBlank(wanted.charAt(wanted.length() - 1));
            if ((blankFirst && joins(text, start)) || (blankLast && joins(text, end))) {
                continue;
            }
            while (blankFirst && start > 0 && isBlank(text.charAt(start - 1))) {
                start--;
            }
            while (blankLast && end < text.length() && isBlank(text.charAt(end))) {
                end++;
            }
            found.add(new Match(start, end));
        }
        return found;
    }

    /**
     * The new text with the file's indentation, and with the file's spelling of the lines that it repeats. Empty if the
     * indentation could be meant in two ways.
     */
    static Optional<String> fitted(String text, Match match, String oldText, String newText) {
        List<String> real = List.of(text.substring(match.start(), match.end()).split("\n", -1));
        List<String> given = List.of(oldText.split("\n", -1));
        String lead = text.substring(text.lastIndexOf('\n', match.start() - 1) + 1, match.start());
        boolean beginsLine = lead.isEmpty();
        Map<String, String> indents = new HashMap<>();
        for (int i = beginsLine ? 0 : 1; i < given.size(); i++) {
            String line = given.get(i);
            String indent = indentOf(real.get(i));
            boolean counts = !line.isBlank() || (i == given.size() - 1 && !line.isEmpty());
            if (counts
                    && !indents.computeIfAbsent(indentOf(line), unused -> indent)
                            .equals(indent)) {
                return Optional.empty();
            }
        }
        boolean shifted =
                indents.entrySet().stream().anyMatch(indent -> !indent.getKey().equals(indent.getValue()));
        if (shifted && lead.isBlank()) {
            indents.putIfAbsent(indentOf(given.get(0)), lead + indentOf(real.get(0)));
        }
        String[] lines = newText.split("\n", -1);
        for (int i = 0; i < lines.length; i++) {
            // A first line that begins in the middle of the file's has no indentation of its own.
            boolean partial = i == 0 && !beginsLine;
            int same = partial ? (lines[0].equals(given.get(0)) ? 0 : -1) : given.lastIndexOf(lines[i]);
            if (!lines[i].isEmpty() && (partial ? same == 0 : same > 0 || (same == 0 && beginsLine))) {
                lines[i] = real.get(same);
            } else if (shifted && !partial && !lines[i].isEmpty()) {
                String indent = indentOf(lines[i]);
                Optional<String> meant = translated(indent, indents);
                if (meant.isEmpty()) {
                    return Optional.empty();
                }
                lines[i] = meant.get() + lines[i].substring(indent.length());
            }
        }
        String result = String.join("\n", lines);
        // A model that curled the file's straight quotes has curled its own too, which would break code.
        return Optional.of(
                isCurly(oldText) && real.stream().noneMatch(NearMiss::isCurly)
                        ? result.replaceAll("[‘’‚]", "'").replaceAll("[“”„]", "\"")
                        : result);
    }

    private static boolean isCurly(String text) {
        return text.chars().anyMatch(c -> CURLY_QUOTES.indexOf(c) >= 0);
    }

    /** A deeper indentation than any that is known keeps its surplus, or is scaled where tabs stand for spaces. */
    private static Optional<String> translated(String indent, Map<String, String> known) {
        if (!isOfOneKind(indent + String.join("", known.values()))) {
            return Optional.ofNullable(known.get(indent)).or(() -> scaled(indent, known));
        }
        return known.keySet().stream()
                .filter(indent::startsWith)
                .max(Comparator.comparingInt(String::length))
                .map(start -> known.get(start) + indent.substring(start.length()));
    }

    /** Empty unless one ratio holds for all that are known, and leaves no remainder. */
    private static Optional<String> scaled(String indent, Map<String, String> known) {
        String given = String.join("", known.keySet());
        String real = String.join("", known.values());
        boolean clear = !given.isEmpty()
                && !real.isEmpty()
                && isOfOneKind(given + indent)
                && isOfOneKind(real)
                && given.charAt(0) != real.charAt(0)
                && (long) indent.length() * real.length() % given.length() == 0
                && real.length() <= 8L * given.length()
                && known.entrySet().stream()
                        .allMatch(one -> (long) one.getKey().length() * real.length()
                                == (long) one.getValue().length() * given.length());
        return clear
                ? Optional.of(
                        real.substring(0, 1).repeat((int) ((long) indent.length() * real.length() / given.length())))
                : Optional.empty();
    }

    private static boolean isOfOneKind(String blanks) {
        return blanks.chars().distinct().count() <= 1;
    }

    private static String loosened(String text, int[] origins) {
        StringBuilder loose = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (isBlank(next)) {
                continue;
            }
            if (next != '\n'
                    && !loose.isEmpty()
                    && isBlank(text.charAt(i - 1))
                    && loose.charAt(loose.length() - 1) != '\n') {
                origins[loose.length()] = i - 1;
                loose.append(' ');
            }
            origins[loose.length()] = i;
            loose.append(QUOTES.indexOf(next) >= 0 ? '\'' : next);
        }
        return loose.toString();
    }

    /** Whether this index lies between two characters of which neither is white space. */
    private static boolean joins(String text, int index) {
        return index > 0
                && index < text.length()
                && text.substring(index - 1, index + 1).chars().noneMatch(c -> c == '\n' || isBlank((char) c));
    }

    private static boolean isBlank(char c) {
        return c == '\t' || Character.getType(c) == Character.SPACE_SEPARATOR;
    }

    private static String indentOf(String line) {
        return line.substring(
                0, (int) line.chars().takeWhile(c -> isBlank((char) c)).count());
    }
}
