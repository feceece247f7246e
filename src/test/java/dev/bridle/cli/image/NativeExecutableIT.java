package dev.bridle.cli.image;

import static dev.bridle.testing.FakeProvider.call;
import static dev.bridle.testing.FakeProvider.say;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bridle.testing.ApiClient;
import dev.bridle.testing.FakeProvider;
import dev.bridle.testing.SessionSocket;
import dev.bridle.testing.SpanSink;
import io.quarkus.test.common.QuarkusTestResourceLifecycleManager;
import io.quarkus.test.common.WithTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusIntegrationTest;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The main job on the native executable, under {@code ./mvnw verify -Dnative}. */
@QuarkusIntegrationTest
@WithTestResource(NativeExecutableIT.Surroundings.class)
@EnabledIfSystemProperty(named = "native.image.path", matches = ".+")
class NativeExecutableIT {
    @TestHTTPResource
    URI root;

    Surroundings surroundings;

    @Test
    void aPromptStreamsAsksRunsAToolAndLeavesATrace() {
        surroundings.provider.script(
                FakeProvider.DEFAULT_MODEL,
                call("write_file", Map.of("path", "note.txt", "content", "native")),
                say("It is ", "written."));
        ApiClient client = new ApiClient("http://127.0.0.1:" + root.getPort(), Map.of());
        await().until(() -> client.get("/q/health/ready").status() == 200);

        try (SessionSocket session = client.open("default")) {
            session.prompt("Write a note.");
            String traceId = session.next("run_start").path("traceId").asText();
            String callId = session.next("permission_decision").path("callId").asText();
            session.send(Map.of("type", "approve", "callId", callId, "decision", "allow"));

            assertThat(session.next("run_end").path("text").asText()).isEqualTo("It is written.");
            assertThat(session.all("text_delta")).isNotEmpty();
            assertThat(surroundings.folder.resolve("workspace/note.txt")).hasContent("native");
            assertThat(surroundings.sink.awaitTrace(traceId))
                    .extracting(SpanSink.Span::name)
                    .contains("invoke_agent default", "chat default", "execute_tool write_file");
        }
    }

    public static final class Surroundings implements QuarkusTestResourceLifecycleManager {
        private final Path folder =
                Path.of("target", "native-" + UUID.randomUUID()).toAbsolutePath();
        private FakeProvider provider;
        private SpanSink sink;

        @Override
        public Map<String, String> start() {
            provider = new FakeProvider();
            sink = new SpanSink();
            return Map.of(
                    "bridle.workspace",
                    folder.resolve("workspace").toString(),
                    "bridle.data-dir",
                    folder.resolve("data").toString(),
                    "bridle.providers.mock.dialect",
                    "openai-chat",
                    "bridle.providers.mock.base-url",
                    provider.url(),
                    "bridle.providers.mock.api-key",
                    FakeProvider.API_KEY,
                    "bridle.models.default",
                    FakeProvider.DEFAULT_MODEL,
                    "quarkus.otel.exporter.otlp.endpoint",
                    sink.url(),
                    "quarkus.otel.bsp.schedule.delay",
                    "100ms");
        }

        @Override
        public void inject(Object test) {
            ((NativeExecutableIT) test).surroundings = this;
        }

        @Override
        public void stop() {
            provider.close();
            sink.close();
        }
    }
}
