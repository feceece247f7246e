package dev.bridle.cli.boot;

import dev.bridle.schema.Rejected;
import dev.bridle.schema.UserFiles;
import io.smallrye.config.EnvConfigSource;
import io.smallrye.config.PropertiesConfigSource;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.microprofile.config.spi.ConfigSource;

/** Reads a settings file as people save it. No refusal quotes a line, since any line may hold a key. */
final class SettingsFile {
    private static final Pattern ASSIGNMENT = Pattern.compile("(?:export\\s+)?([\\w.%\"-]+)\\s*=\\s*(.*)");
    private static final Pattern QUOTED = Pattern.compile("([\"'])(.*?)\\1(\\s+#.*)?");
    private static final Pattern IN_QUOTES = Pattern.compile("^\"([^\"]*)\"$");
    private static final Pattern MISWRITTEN = Pattern.compile("^(?!bridle\\.|quarkus\\.)(?i:bridle|quarkus)[._]");

    private SettingsFile() {}

    static ConfigSource read(Path file, int ordinal) {
        String text = UserFiles.text(file);
        String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
        return UserFiles.naming(file, () -> {
            if (name.endsWith(".yaml") || name.endsWith(".yml")) {
                return dotted(YamlSettings.flatten(text), file, ordinal);
            } else if (name.endsWith(".properties")) {
                return dotted(properties(text), file, ordinal);
            } else if (name.endsWith(".env") || name.startsWith(".env")) {
                return new EnvConfigSource(variables(text), ordinal);
            }
            throw Rejected.badInput("the name of a settings file must end in .properties, .yaml or .env");
        });
    }

    private static Map<String, String> properties(String text) {
        Properties properties = new Properties();
        try {
            properties.load(new StringReader(text));
        } catch (IOException | IllegalArgumentException e) {
            throw Rejected.badInput("has a broken \\u escape; write a backslash as \\\\");
        }
        Map<String, String> values = new HashMap<>();
        properties.forEach((name, value) -> values.put(
                (String) name, IN_QUOTES.matcher(((String) value).strip()).replaceFirst("$1")));
        return values;
    }

    /** A setting that is written as a variable, or with capitals, would be passed over in silence. */
    private static ConfigSource dotted(Map<String, String> values, Path file, int ordinal) {
        values.keySet().stream()
                .filter(MISWRITTEN.asPredicate())
                .sorted()
                .findFirst()
                .ifPresent(name -> {
                    throw Rejected.badInput(
                            name
                                    + ": names here are lower-case and dotted, as in bridle.data-dir; variables go in a .env file");
                });
        return new PropertiesConfigSource(values, file.toString(), ordinal);
    }

    /** The lines of a {@code .env} file, with the {@code export}, quotes and comments that a shell allows. */
    private static Map<String, String> variables(String text) {
        Map<String, String> values = new HashMap<>();
        int number = 0;
        for (String line : text.lines().map(String::strip).toList()) {
            number++;
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            }
            Matcher assignment = ASSIGNMENT.matcher(line);
            if (!assignment.matches()) {
                throw Rejected.badInput("line " + number + " is not NAME=value");
            }
            Matcher quoted = QUOTED.matcher(assignment.group(2));
            String value =
                    quoted.matches() ? quoted.group(2) : assignment.group(2).replaceFirst("\\s+#.*", "");
            values.put(assignment.group(1), value);
        }
        return values;
    }
}
