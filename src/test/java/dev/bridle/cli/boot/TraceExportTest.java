package dev.bridle.cli.boot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TraceExportTest {
    private static final String STANDARD = "otel.exporter.otlp.";
    private static final String QUARKUS = "quarkus." + STANDARD;
    private static final String TRACES = QUARKUS + "traces.";

    @Test
    void spansGoNowhereWithoutAnEndpointOrWhenSwitchedOff() {
        String url = "http://127.0.0.1:1";
        assertThat(settings(Map.of()).get(TRACES + "endpoint")).isBlank();
        assertThat(settings(Map.of(STANDARD + "endpoint", url, "otel.sdk.disabled", "TRUE"))
                        .get(TRACES + "endpoint"))
                .isBlank();
        assertThat(settings(Map.of(STANDARD + "endpoint", url, "otel.traces.exporter", "none"))
                        .get(TRACES + "endpoint"))
                .isBlank();
    }

    @ParameterizedTest
    @CsvSource({
        "http://127.0.0.1:4317, http://127.0.0.1:4317, grpc",
        "http://127.0.0.1:4318/, http://127.0.0.1:4318, http/protobuf",
        "https://127.0.0.1/otlp/v1/traces, https://127.0.0.1/otlp, http/protobuf"
    })
    void theProtocolFollowsFromTheAddressUnlessItIsSet(String given, String endpoint, String protocol) {
        assertThat(settings(Map.of(STANDARD + "traces.endpoint", given)))
                .isEqualTo(Map.of(TRACES + "endpoint", endpoint, TRACES + "protocol", protocol));
    }

    @Test
    void standardValuesAreTranslatedAndQuarkusSettingsWin() {
        Map<String, String> settings = settings(Map.of(
                QUARKUS + "endpoint",
                "http://127.0.0.1:1",
                STANDARD + "endpoint",
                "http://127.0.0.1:2",
                STANDARD + "protocol",
                "HTTP/protobuf",
                STANDARD + "headers",
                "authorization=Basic%20a+b=",
                STANDARD + "timeout",
                "2500",
                "otel.bsp.schedule.delay",
                "100"));

        assertThat(settings)
                .isEqualTo(Map.of(
                        TRACES + "endpoint",
                        "http://127.0.0.1:1",
                        TRACES + "protocol",
                        "http/protobuf",
                        TRACES + "headers",
                        "authorization=Basic a+b=",
                        TRACES + "timeout",
                        "2500ms",
                        "quarkus.otel.bsp.schedule.delay",
                        "100ms"));
    }

    @Test
    void theServiceNameMayComeFromTheResourceAttributes() {
        assertThat(settings(Map.of(
                        STANDARD + "endpoint",
                        "http://127.0.0.1:1",
                        "otel.resource.attributes",
                        "my.service.name=no,service.name=my%20agent,team=a")))
                .containsEntry("quarkus.otel.service.name", "my agent");
    }

    @Test
    void aWrongValueIsNamedAsTheUserWroteIt() {
        assertThatThrownBy(() -> settings(Map.of(STANDARD + "endpoint", "127.0.0.1:4317")))
                .hasMessageStartingWith("OTEL_EXPORTER_OTLP_ENDPOINT: ");
        assertThatThrownBy(() ->
                        settings(Map.of(QUARKUS + "endpoint", "http://127.0.0.1", QUARKUS + "protocol", "http/json")))
                .hasMessageStartingWith("quarkus.otel.exporter.otlp.protocol: ");
    }

    private static Map<String, String> settings(Map<String, String> given) {
        return TraceExport.settings(name -> Optional.ofNullable(given.get(name)));
    }
}
