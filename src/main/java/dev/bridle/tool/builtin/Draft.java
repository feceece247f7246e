package dev.bridle.tool.builtin;

import dev.bridle.schema.Rejected;
import dev.bridle.telemetry.Secrets;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A file's text while edits are applied to it in memory. LF and CRLF match alike, and all else stays as it was. */
final class Draft {
    static final int MAX_CHARS = 16 << 20;

    /** Past this, only an exact match counts. */
    private static final int MAX_LOOSE_CHARS = 2 << 20;

    private final String name;
    private final boolean isUtf8;
    private final boolean mayQuote;
    private String content;

    /** @param mayQuote whether an error may show some of the text */
    Draft(String name, TextFile file, boolean mayQuote) {
        this.name = name;
        this.isUtf8 = file.isUtf8();
        this.mayQuote = mayQuote;
        this.content = file.text();
    }

    byte[] bytes() {
        return new TextFile(content, isUtf8).bytes();
    }

    /** Says where the text was, or is {@link Rejected} and changes nothing. */
    String replace(String givenOld, String givenNew, boolean all) {
        if (!isUtf8 && !(givenOld + givenNew).chars().allMatch(c -> c < 0x80)) {
            throw notUtf8("only ASCII in it can be edited: more would leave it in two encodings");
        }
        String oldText = givenOld.replace("\r\n", "\n");
        String newText = givenNew.replace("\r\n", "\n");
        String unified = content.replace("\r\n", "\n");
        int[] starts = IntStream.iterate(
                        unified.indexOf(oldText),
                        at -> at >= 0,
                        at -> unified.indexOf(oldText, at + (all ? oldText.length() : 1)))
                .limit(all ? Long.MAX_VALUE : 2)
                .toArray();
        if (starts.length == 0) {
            return replaceNearMiss(unified, oldText, newText);
        }
        if (starts.length > 1 && !all) {
            throw ambiguous(unified, starts[0], starts[1]);
        }
        if (!isUtf8 && IntStream.of(starts).anyMatch(at -> maySplitCharacter(unified, at))) {
            throw notUtf8("oldText may begin in the middle of one of its characters");
        }
        splice(starts, oldText.length(), newText);
        return (starts.length > 1 ? starts.length + " places from line " : "line ") + lineOf(unified, starts[0]);
    }

    private String replaceNearMiss(String unified, String oldText, String newText) {
        if (oldText.contains(Secrets.MASK)) {
            throw notFound("Leave the masked secret out of it.");
        }
        String closest = "";
        if (isUtf8 && unified.length() <= MAX_LOOSE_CHARS) {
            int skipped = unified.startsWith(TextFile.BOM) ? 1 : 0;
            String text = unified.substring(skipped);
            List<NearMiss.Match> near = NearMiss.find(text, oldText);
            if (near.size() > 1) {
                throw ambiguous(text, near.get(0).start(), near.get(1).start());
            }
            for (NearMiss.Match match : near) {
                Optional<String> fitted = NearMiss.fitted(text, match, oldText, newText);
                if (fitted.isPresent()) {
                    splice(new int[] {skipped + match.start()}, match.end() - match.start(), fitted.get());
                    return "line " + lineOf(text, match.start()) + " (where blanks or quotes differed)";
                }
            }
            closest = mayQuote ? ClosestText.in(text, oldText) : "";
        }
        throw notFound(
                closest.isEmpty() ? "Call read_file, and copy it exactly from there." : "Copy it exactly. " + closest);
    }

    /** The starts and the length count CRLF as one. The new text gets the line ends that are found at each place. */
    private void splice(int[] starts, int length, String newText) {
        if (content.length() + (long) starts.length * (newText.length() - length) > MAX_CHARS) {
            throw Rejected.badInput(name + " would be larger than " + (MAX_CHARS >> 20) + " MB; use bash.");
        }
        StringBuilder edited = new StringBuilder();
        int copied = 0;
        int counted = 0;
        int lineEnd = -1;
        String styled = newText;
        for (int unifiedStart : starts) {
            int start = advance(copied, unifiedStart - counted);
            if (lineEnd < start) {
                int next = content.indexOf('\n', start);
                lineEnd = next < 0 ? content.length() : next;
                boolean crlf = content.startsWith("\r\n", (next < 0 ? content.lastIndexOf('\n') : next) - 1);
                styled = crlf ? newText.replace("\n", "\r\n") : newText;
            }
            edited.append(content, copied, start).append(styled);
            copied = advance(start, length);
            counted = unifiedStart + length;
        }
        content = edited.append(content, copied, content.length()).toString();
    }

    private int advance(int from, int count) {
        int at = from;
        for (int i = 0; i < count; i++) {
            at += content.startsWith("\r\n", at) ? 2 : 1;
        }
        return at;
    }

    /** In GBK, Big5 and Shift JIS, the second byte of a pair can look like ASCII from the digits up. */
    private static boolean maySplitCharacter(String bytes, int at) {
        int afterMark = bytes.startsWith("\u00ef\u00bb\u00bf") ? 3 : 0;
        int from = at;
        while (from > afterMark && bytes.charAt(from - 1) >= 0x80) {
            from--;
        }
        return (at - from) % 2 == 1 && bytes.charAt(at) >= '0';
    }

    private Rejected notUtf8(String consequence) {
        return Rejected.badInput(
                name + " is not UTF-8 text, so " + consequence + ". Convert it with bash (iconv) first.");
    }

    private Rejected notFound(String advice) {
        return Rejected.badInput("oldText was not found in " + name + ". " + advice);
    }

    private Rejected ambiguous(String text, int first, int second) {
        return Rejected.badInput("oldText occurs more than once in " + name + ", first at lines " + lineOf(text, first)
                + " and " + lineOf(text, second) + ". Include more of its surroundings.");
    }

    private static long lineOf(String text, int index) {
        return 1 + text.chars().limit(index).filter(c -> c == '\n').count();
    }
}
