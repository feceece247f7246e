package dev.bridle.tool.mcp;

import static dev.bridle.testing.FakeProvider.call;
import static dev.bridle.testing.FakeProvider.say;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.schema.Json;
import dev.bridle.testing.BridleProcess;
import dev.bridle.testing.FakeProvider;
import dev.bridle.testing.SessionSocket;
import java.util.Map;
import org.junit.jupiter.api.Test;

class McpIT {
    @Test
    void callsAreAskedAboutAndNoServerOutlivesAKill() {
        String file = Json.write(Map.of(
                "mcpServers", Map.of("all", TestServers.official("server-everything"), "u", TestServers.unruly())));
        try (FakeProvider provider = new FakeProvider();
                BridleProcess bridle = new BridleProcess()) {
            bridle.with(provider)
                    .set("bridle.permissions.allow", "u__*")
                    .env("BRIDLE_MCP_FILE", bridle.write("../mcp.json", file))
                    .env("BRIDLE_MCP_START_WAIT", BridleProcess.PATIENCE)
                    .start();
            String model = provider.model(call("all__get-env", Map.of()), call("u__pids", Map.of()), say("Done."));
            String pids;
            try (SessionSocket session = bridle.client().open(model)) {
                session.prompt("Go.");
                JsonNode asked = session.next("permission_decision");
                assertThat(asked.path("decision").asText()).isEqualTo("ask");
                session.send(Map.of("type", "approve", "callId", asked.path("callId"), "decision", "allow"));

                assertThat(session.next("tool_result").path("content").asText())
                        .contains("GREETING")
                        .doesNotContain("BRIDLE_");
                pids = session.next("tool_result").path("content").asText();
            }
            assertThat(pids).matches(TestServers::anyRuns);

            bridle.kill();

            await().atMost(BridleProcess.PATIENCE).until(() -> !TestServers.anyRuns(pids));
        }
    }
}
