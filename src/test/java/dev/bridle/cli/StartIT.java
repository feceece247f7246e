package dev.bridle.cli;

import static dev.bridle.testing.FakeProvider.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bridle.config.TestSettings;
import dev.bridle.testing.BridleProcess;
import dev.bridle.testing.BridleProcess.Result;
import dev.bridle.testing.FakeProvider;
import dev.bridle.testing.SpanSink;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class StartIT {
    @AutoClose
    private final BridleProcess bridle = new BridleProcess();

    @Test
    void helpAndUsageErrorsComeBeforeAnySettingIsRead() {
        bridle.write("../config/application.yaml", "{ broken");

        assertThat(bridle.run("--version")).isEqualTo(new Result(0, "bridle " + BridleCommand.VERSION + "\n", ""));
        assertThat(bridle.run("run", "--help").out()).contains("--json", "Exit codes");
        Result typo = bridle.run("chta");
        assertThat(typo.exitCode()).isEqualTo(2);
        assertThat(typo.err()).contains("chta", "--help").doesNotContain("yaml");
        assertStopsWithOneLine("config/application.yaml: line 1");
    }

    @Test
    void aWrongSettingStopsTheStartWithOneLine() {
        assertStopsWithOneLine("bridle.limits.max-turns", "-Dbridle.limits.max-turns=many");
        assertStopsWithOneLine("bridle.retry.max-retries: must be from", "-Dbridle.retry.max-retries=21");
        assertStopsWithOneLine("bridle.models.default", "-Dbridle.models.default=nobody/m");
        assertStopsWithOneLine("quarkus.http.port", "-Dquarkus.http.port=99999");
        bridle.env("BRIDLE_PERMISSION_DENY", "bash");
        assertStopsWithOneLine("BRIDLE_PERMISSION_DENY");
    }

    /** Quarkus drops a group of settings that no bean injects, and the program then refuses them as unknown. */
    @Test
    void theProgramKnowsEverySettingThatHasADefault() {
        TestSettings.mappings().stream()
                .flatMap(mapping -> mapping.getProperties().entrySet().stream())
                .filter(setting ->
                        setting.getValue() != null && !setting.getKey().contains("*"))
                .filter(setting -> !Set.of("bridle.data-dir", "bridle.workspace", "bridle.standalone")
                        .contains(setting.getKey()))
                .forEach(setting -> bridle.set(setting.getKey(), setting.getValue()));

        assertThat(bridle.start()
                        .client()
                        .get("/v1/info")
                        .expect(200)
                        .path("currency")
                        .asText())
                .isEqualTo("USD");
    }

    @Test
    void aServerIsConfiguredByVariablesAlone() {
        try (FakeProvider provider = new FakeProvider();
                SpanSink sink = new SpanSink()) {
            String model = provider.model(say("Configured."));
            bridle.write("../.env", "\uFEFFexport BRIDLE_PROVIDERS_MOCK_API_KEY=\"" + FakeProvider.API_KEY + "\"\r\n");
            bridle.unset("bridle.workspace")
                    .unset("bridle.data-dir")
                    .env("BRIDLE_DATA_DIR", "~/stored")
                    .env("BRIDLE_PROVIDERS_MOCK_DIALECT", "openai-chat")
                    .env("BRIDLE_PROVIDERS_MOCK_BASE_URL", provider.url())
                    .env("BRIDLE_MODELS_DEFAULT", model)
                    .env("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", sink.url() + "/v1/traces")
                    .env("OTEL_BSP_SCHEDULE_DELAY", "100")
                    .start();
            bridle.client().get("/q/metrics");

            var session = bridle.client().open("default");
            assertThat(session.ask("Hello").path("text").asText()).isEqualTo("Configured.");

            sink.awaitTrace(session.all("run_start").get(0).path("traceId").asText());
            assertThat(sink.exports()).allMatch(export -> export.path().equals("/v1/traces"));
            assertThat(sink.spans()).noneMatch(span -> span.toString().contains("/q/"));
            assertThat(bridle.log()).contains(bridle.url()).doesNotContain("demo");
            assertThat(bridle.home().resolve("stored")).isNotEmptyDirectory();
            assertStopsWithOneLine("quarkus.http.port");
        }
    }

    private void assertStopsWithOneLine(String start, String... arguments) {
        Result result = bridle.run(arguments);

        assertThat(result.err()).startsWith("bridle: " + start).hasLineCount(1);
        assertThat(result.out()).isEmpty();
        assertThat(result.exitCode()).isEqualTo(2);
    }
}
