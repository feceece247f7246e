package dev.bridle.session;

import static dev.bridle.testing.FakeProvider.call;
import static dev.bridle.testing.FakeProvider.say;
import static dev.bridle.testing.FakeProvider.sayAndWait;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.testing.BridleProcess;
import dev.bridle.testing.FakeProvider;
import dev.bridle.testing.Ports;
import dev.bridle.testing.SessionSocket;
import dev.bridle.testing.SpanSink;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What only a real process shows: signals and file locks. */
class DurabilityIT {
    @AutoClose
    private static final FakeProvider provider = new FakeProvider();

    @AutoClose
    private static final SpanSink sink = new SpanSink();

    @AutoClose
    private static final BridleProcess bridle =
            new BridleProcess().with(provider).with(sink).set("bridle.permissions.allow", "bash");

    @BeforeAll
    static void start() {
        bridle.start();
    }

    @AfterEach
    void logsNoStackTrace() {
        assertThat(bridle.log()).doesNotContain("\tat ");
    }

    @Test
    void afterAKillEveryRunGoesOnFromWhereItWas() {
        SessionSocket inTool =
                prompted(call("bash", Map.of("command", "echo once >> effect; echo on; sleep 600")), say("Told."));
        SessionSocket inReply = prompted(sayAndWait("Lost", new CompletableFuture<>(), ""), say("Again."));
        SessionSocket waiting = prompted(call("write_file", Map.of("path", "late", "content", "x")), say("Written."));
        inTool.next("tool_output");
        inReply.next("text_delta");
        String callId = waiting.next("permission_decision").path("callId").asText();
        List<JsonNode> seen =
                inTool.all().stream().filter(event -> event.has("v")).toList();

        bridle.restart();

        SessionSocket back = bridle.client().attach(inTool.id(), 0);
        assertThat(back.next("tool_result").path("content").asText()).contains("unknown");
        assertThat(back.next("run_end").path("text").asText()).isEqualTo("Told.");
        assertThat(back.all()).startsWith(seen.toArray(JsonNode[]::new));
        assertThat(bridle.workspace().resolve("effect")).hasContent("once");
        assertThat(sink.awaitTrace(back.all("run_start").get(0).path("traceId").asText()))
                .extracting(SpanSink.Span::name)
                .contains("invoke_agent default", "execute_tool bash");

        assertThat(answerOf(inReply)).isEqualTo("Again.");

        bridle.client()
                .post(
                        "/v1/sessions/" + waiting.id() + "/commands",
                        Map.of("type", "approve", "callId", callId, "decision", "allow"))
                .expect(202);
        assertThat(answerOf(waiting)).isEqualTo("Written.");
    }

    @Test
    void sigtermLetsTheToolInProgressFinishBeforeItsWatcher() throws Exception {
        SessionSocket session = prompted(
                call("bash", Map.of("command", "echo on; until [ -e go ]; do sleep 0.1; done; echo done")),
                say("Resumed."));
        session.next("tool_output");

        CompletableFuture<Void> stopped = CompletableFuture.runAsync(bridle::stop);
        await().atMost(BridleProcess.PATIENCE)
                .until(() -> bridle.client().get("/q/health/ready").status() == 503);
        Files.createFile(bridle.workspace().resolve("go"));

        assertThat(session.next("tool_result").path("content").asText()).contains("done");
        stopped.join();
        assertThat(session.all("run_end")).isEmpty();
        bridle.start();
        assertThat(answerOf(session)).isEqualTo("Resumed.");
        assertThat(bridle.client().events(session.id()).toString()).doesNotContain("model_retry");
    }

    @Test
    void aSecondServerOnTheSameFolderIsRefused() {
        BridleProcess.Result second = bridle.run("serve", "-Dquarkus.http.port=" + Ports.free());

        assertThat(second.exitCode()).isEqualTo(2);
        assertThat(second.err()).contains("bridle.data-dir: another server is using");
    }

    private static SessionSocket prompted(FakeProvider.Turn... turns) {
        SessionSocket session = bridle.client().open(provider.model(turns));
        session.prompt("Go.");
        return session;
    }

    private static String answerOf(SessionSocket earlier) {
        try (SessionSocket session = bridle.client().attach(earlier.id(), 0)) {
            return session.next("run_end").path("text").asText();
        }
    }
}
