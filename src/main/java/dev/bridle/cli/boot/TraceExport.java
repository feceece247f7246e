package dev.bridle.cli.boot;

import dev.bridle.schema.Rejected;
import io.smallrye.config.ConfigSourceContext;
import io.smallrye.config.ConfigSourceFactory;
import io.smallrye.config.ConfigValue;
import io.smallrye.config.PropertiesConfigSource;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.microprofile.config.spi.ConfigSource;

/**
 * Decides whether and where spans go. Left alone, Quarkus sends them to localhost:4317 and takes no notice of the
 * standard {@code OTEL_EXPORTER_OTLP_*} variables. A {@code quarkus.otel} setting wins over its standard twin.
 */
final class TraceExport implements ConfigSourceFactory {
    private static final String QUARKUS = "quarkus.";
    private static final String OTLP = "otel.exporter.otlp.";
    private static final String TRACES = QUARKUS + OTLP + "traces.";
    private static final String SERVICE_NAME = "otel.service.name";
    private static final Pattern SERVICE_ATTRIBUTE = Pattern.compile("(?:^|,)\\s*service\\.name\\s*=\\s*([^,]+)");
    private static final Pattern ADDRESS =
            Pattern.compile("https?://(\\[[\\p{XDigit}:.]+]|[\\w.-]+)(:\\d{1,5})?(/\\S*)?");

    /** Quarkus makes no exporter for a blank endpoint, whereas for an empty one it takes its default. */
    private static final String NOWHERE = " ";

    /** Above every source, since the values are worked out from all of them. */
    private static final int ORDINAL = 450;

    private record Setting(String name, String value) {}

    @Override
    public Iterable<ConfigSource> getConfigSources(ConfigSourceContext context) {
        Map<String, String> settings = settings(name -> Optional.ofNullable(context.getValue(name))
                .filter(value -> value.getSourceOrdinal() > 0)
                .map(ConfigValue::getValue)
                .map(String::strip)
                .filter(value -> !value.isEmpty()));
        return List.of(new PropertiesConfigSource(settings, "trace export", ORDINAL));
    }

    /** {@code given} looks up what the user has set, without defaults. */
    static Map<String, String> settings(Function<String, Optional<String>> given) {
        Optional<Setting> endpoint = exporterSetting(given, "endpoint");
        boolean switchedOff = given.apply("otel.sdk.disabled")
                        .filter("true"::equalsIgnoreCase)
                        .isPresent()
                || given.apply("otel.traces.exporter")
                        .filter("none"::equalsIgnoreCase)
                        .isPresent();
        if (endpoint.isEmpty() || switchedOff) {
            return Map.of(TRACES + "endpoint", NOWHERE);
        }
        Map<String, String> settings = new HashMap<>();
        String address = address(endpoint.get());
        settings.put(TRACES + "endpoint", address);
        settings.put(
                TRACES + "protocol",
                exporterSetting(given, "protocol")
                        .map(TraceExport::protocol)
                        .orElseGet(() -> usualProtocol(endpoint.get().value())));
        exporterSetting(given, "compression").ifPresent(found -> settings.put(TRACES + "compression", found.value()));
        exporterSetting(given, "headers")
                .filter(TraceExport::isStandard)
                .ifPresent(found -> settings.put(TRACES + "headers", percentDecoded(found)));
        exporterSetting(given, "timeout")
                .filter(TraceExport::isStandard)
                .ifPresent(found -> settings.put(TRACES + "timeout", found.value() + "ms"));
        Map.of("schedule.delay", "ms", "export.timeout", "ms", "max.queue.size", "", "max.export.batch.size", "")
                .forEach((key, unit) -> first(given, QUARKUS + "otel.bsp." + key, "otel.bsp." + key)
                        .filter(TraceExport::isStandard)
                        .ifPresent(found -> settings.put(QUARKUS + found.name(), found.value() + unit)));
        serviceName(given).ifPresent(name -> settings.put(QUARKUS + SERVICE_NAME, name));
        return settings;
    }

    /** Quarkus keeps the other standard resource attributes, and replaces this one. */
    private static Optional<String> serviceName(Function<String, Optional<String>> given) {
        return first(given, QUARKUS + SERVICE_NAME, SERVICE_NAME)
                .map(Setting::value)
                .or(() -> given.apply("otel.resource.attributes")
                        .map(SERVICE_ATTRIBUTE::matcher)
                        .filter(Matcher::find)
                        .map(found -> percentDecoded(new Setting("otel.resource.attributes", found.group(1)))));
    }

    private static Optional<Setting> exporterSetting(Function<String, Optional<String>> given, String key) {
        return first(given, TRACES + key, QUARKUS + OTLP + key, OTLP + "traces." + key, OTLP + key);
    }

    private static Optional<Setting> first(Function<String, Optional<String>> given, String... names) {
        return List.of(names).stream()
                .flatMap(name -> given.apply(name).map(value -> new Setting(name, value)).stream())
                .findFirst();
    }

    /** Quarkus appends {@code /v1/traces}, which the standard variable for traces already holds. */
    private static String address(Setting endpoint) {
        if (!ADDRESS.matcher(endpoint.value()).matches()) {
            throw refuse(endpoint, "must look like http://HOST:4317");
        }
        return endpoint.value().replaceFirst("(/v1/traces)?/?$", "");
    }

    private static String protocol(Setting protocol) {
        String name = protocol.value().toLowerCase(Locale.ROOT);
        if (!name.equals("grpc") && !name.equals("http/protobuf")) {
            throw refuse(protocol, "must be grpc or http/protobuf, not " + protocol.value());
        }
        return name;
    }

    /** A gRPC address has no path, and 4318 is the port of OTLP over HTTP. */
    private static String usualProtocol(String address) {
        return address.matches(".*:4318/?|https?://[^/]+/.+") ? "http/protobuf" : "grpc";
    }

    private static String percentDecoded(Setting setting) {
        try {
            return URLDecoder.decode(setting.value().replace("+", "%2B"), StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            throw refuse(setting, "has a broken percent escape; write % as %25");
        }
    }

    private static boolean isStandard(Setting setting) {
        return !setting.name().startsWith(QUARKUS);
    }

    private static Rejected refuse(Setting setting, String problem) {
        String name = setting.name();
        return Rejected.badSetting(
                isStandard(setting) ? name.toUpperCase(Locale.ROOT).replace('.', '_') : name, problem);
    }
}
