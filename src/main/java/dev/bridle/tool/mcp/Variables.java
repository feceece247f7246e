package dev.bridle.tool.mcp;

import dev.bridle.schema.Rejected;
import dev.bridle.telemetry.Secrets;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in the variables of an MCP file's values, and has the secrets among those values masked. */
record Variables(Function<String, Optional<String>> environment, Secrets secrets) {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{(?:env:)?([^}]*?)(?::-([^}]*))?}");
    private static final Pattern SECRET_NAME =
            Pattern.compile("(?i)key|token|secret|passw|passphrase|auth|credential|cookie|(^|[_-])(pat|pass|pwd|dsn)$");
    private static final Pattern URL_PASSWORD = Pattern.compile("://[^/:@\\s]*:([^/@\\s]+)@");
    private static final Pattern ASSIGNMENT = Pattern.compile("(?:^--?|[?&])([\\w-]+)=([^&]+)");

    /** Takes {@code ${NAME}}, {@code ${env:NAME}} and {@code ${NAME:-default}}. */
    String expand(String written) {
        String text = REFERENCE.matcher(written).replaceAll(reference -> Matcher.quoteReplacement(valueOf(reference)));
        URL_PASSWORD.matcher(text).results().forEach(password -> secrets.add(password.group(1)));
        ASSIGNMENT.matcher(text).results().forEach(pair -> maskIfSecret(pair.group(1), pair.group(2)));
        return text;
    }

    /** Goes by the name: masking a value such as a folder's path would garble results. */
    void maskIfSecret(String name, String value) {
        if (SECRET_NAME.matcher(name).find()) {
            secrets.add(value.replaceFirst("(?i)^(bearer|basic|token) +", ""));
        }
    }

    private String valueOf(MatchResult reference) {
        String name = reference.group(1);
        String value = environment
                .apply(name)
                .or(() -> Optional.ofNullable(reference.group(2)))
                .orElseThrow(() -> Rejected.badInput("the variable '" + name + "' is not set"));
        maskIfSecret(name, value);
        return value;
    }
}
