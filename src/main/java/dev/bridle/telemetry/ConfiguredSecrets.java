package dev.bridle.telemetry;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;

/** The secrets in the settings of the database, OIDC and the trace exporter. */
final class ConfiguredSecrets {
    private static final List<String> PLAIN = List.of(
            "bridle.database.password",
            "quarkus.oidc.credentials.secret",
            "quarkus.oidc.credentials.client-secret.value",
            "quarkus.oidc.credentials.jwt.secret",
            "quarkus.oidc.authentication.state-secret",
            "quarkus.oidc.token-state-manager.encryption-secret");
    private static final List<String> HEADER_LISTS = List.of(
            "quarkus.otel.exporter.otlp.headers",
            "quarkus.otel.exporter.otlp.traces.headers",
            "otel.exporter.otlp.headers",
            "otel.exporter.otlp.traces.headers");

    private static final Pattern URL_PASSWORD = Pattern.compile("(?i)password=([^&]+)");
    private static final Pattern HEADER_CREDENTIAL =
            Pattern.compile("(?i)(?:auth|key|token|secret|team)[\\w-]*\\s*=\\s*(?:(?:bearer|basic)(?: |%20))?([^,]+)");
    private static final Pattern WELL_ESCAPED = Pattern.compile("(?:[^%]|%\\p{XDigit}{2})*+");

    private ConfiguredSecrets() {}

    static Stream<String> in(Config config) {
        Stream<String> embedded = Stream.concat(
                values(config, List.of("bridle.database.url")).flatMap(url -> found(URL_PASSWORD, url)),
                values(config, HEADER_LISTS).flatMap(headers -> found(HEADER_CREDENTIAL, headers)));
        return Stream.concat(values(config, PLAIN), embedded.flatMap(ConfiguredSecrets::withDecoded));
    }

    private static Stream<String> values(Config config, List<String> names) {
        return names.stream().flatMap(name -> config.getOptionalValue(name, String.class).stream());
    }

    private static Stream<String> found(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(match -> match.group(1));
    }

    private static Stream<String> withDecoded(String value) {
        return WELL_ESCAPED.matcher(value).matches()
                ? Stream.of(value, URLDecoder.decode(value, StandardCharsets.UTF_8))
                : Stream.of(value);
    }
}
