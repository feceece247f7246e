package dev.bridle.schema;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.events.CollectionEndEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.events.SequenceStartEvent;

/** Reads YAML, and refuses what is valid but reads as something other than what was most likely meant. */
public final class StrictYaml {

    private StrictYaml() {}

    public static JsonNode read(String yaml) {
        JsonNode tree = UserFiles.yaml(yaml);
        List<String> lines = List.of(yaml.split("[\\n\\u0085\\u2028\\u2029]", -1));
        Deque<Boolean> inBrackets = new ArrayDeque<>(List.of(false));
        String previous = "";
        for (Event event : new Yaml().parse(new StringReader(yaml))) {
            if (event instanceof CollectionStartEvent start) {
                inBrackets.push(start instanceof SequenceStartEvent && start.isFlow());
            } else if (event instanceof CollectionEndEvent) {
                inBrackets.pop();
            } else if (event instanceof ScalarEvent scalar) {
                check(scalar, restOfLine(lines, scalar.getEndMark()));
                if (scalar.isPlain()) {
                    checkIsOneItem(scalar, lines, inBrackets.element() || previous.endsWith("Contain"));
                }
                previous = scalar.getValue();
            }
        }
        return tree;
    }

    private static void check(ScalarEvent scalar, String following) {
        String value = scalar.getValue();
        if (scalar.getTag() != null || scalar.getAnchor() != null) {
            throw trap(scalar, "YAML drops a first word that starts with ! or &; put the text in quotes");
        }
        if (scalar.isDQuoted() && value.matches("(?s)[A-Z]:\\p{Cc}\\w.*")) {
            throw trap(scalar, "a backslash in double quotes is an escape; put a Windows path in single quotes");
        }
        if (!scalar.isPlain()) {
            return;
        }
        if (following.matches("\\s+#\\S.*")) {
            throw trap(scalar, "YAML drops '" + following.strip() + "' as a comment; put the text in quotes");
        }
        if (value.matches("(.*\\D)?\\d{1,3}") && following.matches(",\\d{3}(\\D.*)?")) {
            throw trap(scalar, "the comma after '" + value + "' splits a number in two; put it in quotes");
        }
        if (value.matches("[-+]?0[\\d_]+|[-+]?0[xob][\\p{XDigit}_]+|\\+\\d[\\d_]*|-?\\d+_[\\d_]*")) {
            throw trap(scalar, "YAML would change how " + value + " is written; put it in quotes");
        }
        if (value.matches("(?s)[“‘].*[”’]")) {
            throw trap(scalar, "curly quotes are part of the text in YAML; use straight ones around " + value);
        }
    }

    /** Two forbidden texts that are read as one would never be found, and their case would pass for ever. */
    private static void checkIsOneItem(ScalarEvent scalar, List<String> lines, boolean listIsDue) {
        String value = scalar.getValue();
        List<String> furtherLines = lines.subList(
                scalar.getStartMark().getLine() + 1, scalar.getEndMark().getLine() + 1);
        if (furtherLines.stream().anyMatch(line -> line.strip().startsWith("- "))) {
            throw trap(
                    scalar, "YAML joins these lines as '" + value + "'; align a list's dashes, or start a text with |");
        }
        if (listIsDue && (!furtherLines.isEmpty() || value.matches("(?s).*[，、；].*"))) {
            throw trap(scalar, "'" + value + "' could be one text or several; write a list, such as [\"a\", \"b\"]");
        }
    }

    private static String restOfLine(List<String> lines, Mark mark) {
        String line = mark.getLine() < lines.size() ? lines.get(mark.getLine()) : "";
        int column = Math.min(mark.getColumn(), line.codePointCount(0, line.length()));
        return line.substring(line.offsetByCodePoints(0, column));
    }

    private static Rejected trap(Event at, String cause) {
        return Rejected.badInput("line " + (at.getStartMark().getLine() + 1) + ": " + cause);
    }
}
