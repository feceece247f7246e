package dev.bridle.agent;

import static dev.bridle.testing.FakeProvider.call;
import static dev.bridle.testing.FakeProvider.say;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.testing.BridleProcess;
import dev.bridle.testing.FakeProvider;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class SubagentsIT {
    @AutoClose
    private static final FakeProvider provider = new FakeProvider();

    @AutoClose
    private static final BridleProcess bridle = new BridleProcess()
            .with(provider)
            .set("bridle.permissions.allow", "write_file")
            .set("bridle.agents.lead.subagents", "writer,asker,nested")
            .set("bridle.agents.lead.permissions.deny", "write_file")
            .set("bridle.agents.writer.model", "mock/writer")
            .set("bridle.agents.asker.model", "mock/asker")
            .set("bridle.agents.nested.model", "mock/nested")
            .set("bridle.agents.nested.subagents", "nested");

    @BeforeAll
    static void start() {
        bridle.start();
    }

    private static FakeProvider.Turn delegate(String agent) {
        return call("delegate", Map.of("agent", agent, "task", "the-task"));
    }

    private static JsonNode lead(String agent) {
        Map<String, Object> body = Map.of(
                "text",
                "parent-words",
                "agent",
                "lead",
                "metadata",
                Map.of("tenant", "acme"),
                "model",
                provider.model(delegate(agent), say("Led.")));
        return bridle.client().post("/v1/runs", body).expect(200);
    }

    private static JsonNode childOf(JsonNode run) {
        return bridle.client()
                .get("/v1/runs")
                .expect(200)
                .path("runs")
                .valueStream()
                .filter(other -> other.path("parentRunId").equals(run.path("id")))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void aChildInheritsDenyRulesAndMetadataAndTheTreeReplays() {
        String writer = provider.script(
                "writer", call("write_file", Map.of("path", "a.txt", "content", "x")), say("Could not."));
        JsonNode run = lead("writer");
        JsonNode child = childOf(run);

        assertThat(bridle.workspace().resolve("a.txt")).doesNotExist();
        assertThat(provider.requests(writer).get(0).toString())
                .contains("the-task")
                .doesNotContain("parent-words");
        assertThat(child.path("metadata")).isEqualTo(run.path("metadata"));
        assertThat(child.path("traceId")).isEqualTo(run.path("traceId"));
        assertThat(run.at("/usage/inputTokens").asLong())
                .isEqualTo(2 * child.at("/usage/inputTokens").asLong());
        assertThat(bridle.client().get("/v1/sessions").expect(200).findValues("id"))
                .doesNotContain(child.path("sessionId"));

        String recording = bridle.client()
                .get("/v1/runs/" + run.path("id").asText() + "/recording")
                .text();
        BridleProcess.Result replay =
                bridle.run("replay", bridle.write("run.json", recording).toString());
        assertThat(replay.exitCode()).as(replay.out() + replay.err()).isZero();
        assertThat(replay.out() + replay.err()).contains("The sub-agent writer");

        String childsRoute = "/v1/sessions/" + child.path("sessionId").asText();
        bridle.client().send("DELETE", childsRoute, null).expect(400);
        assertThat(bridle.client()
                        .send("DELETE", "/v1/sessions/" + run.path("sessionId").asText(), null)
                        .status())
                .isEqualTo(204);
        bridle.client().get(childsRoute).expect(404);
    }

    @Test
    void aChildsAskIsTheParentsAndEndsWithIt() {
        provider.script("asker", call("bash", Map.of("command", "true")));
        JsonNode run = lead("asker");
        JsonNode child = childOf(run);
        assertThat(run.path("waitingFor")).hasSize(1).isEqualTo(child.path("waitingFor"));

        bridle.client()
                .post("/v1/runs/" + run.path("id").asText() + "/cancel", Map.of())
                .expect(202);

        await().until(() -> childOf(run).path("stopReason").asText().equals("cancelled"));
    }

    @Test
    void aWaitingParentGetsItsAnswerAfterAllSubagentsHaveLeftTheSettings() {
        provider.script("leaver", call("bash", Map.of("command", "true")), say("Left."));
        String model = provider.model(delegate("leaver"), say("Led."));
        try (BridleProcess server = new BridleProcess()
                .with(provider)
                .set("bridle.agents.lead.prompt", "Lead.")
                .set("bridle.agents.lead.subagents", "leaver")
                .set("bridle.agents.leaver.model", "mock/leaver")) {
            JsonNode run = server.start()
                    .client()
                    .post("/v1/runs", Map.of("text", "Go.", "agent", "lead", "model", model))
                    .expect(200);
            JsonNode ask = run.at("/waitingFor/0");

            server.unset("bridle.agents.lead.subagents")
                    .restart()
                    .client()
                    .post(
                            "/v1/sessions/" + ask.path("sessionId").asText() + "/commands",
                            Map.of("type", "approve", "callId", ask.path("callId"), "decision", "deny"))
                    .expect(202);

            await().until(() -> provider.requests(model).size() == 2);
            assertThat(provider.requests(model).get(1).toString()).contains("Left.");
        }
    }

    @Test
    void theThirdLevelCannotDelegate() {
        String nested =
                provider.script("nested", delegate("nested"), delegate("nested"), delegate("nested"), say("Bottom."));

        assertThat(lead("nested").path("text").asText()).isEqualTo("Led.");

        List<JsonNode> requests = provider.requests(nested);
        assertThat(requests)
                .extracting(request -> request.path("tools").toString().contains("delegate"))
                .containsExactly(true, true, false, false, true, true);
        assertThat(requests.get(3).toString()).contains("Permission denied");
    }

    @Test
    void anEvalRunsItsSubagents() {
        provider.script("writer", say("From the child."));
        String model = provider.model(delegate("writer"), say("Led."));
        Path suite = bridle.write("suite.yaml", "- {id: one, task: Go., expected: {stopReason: final_answer}}\n");

        BridleProcess.Result eval = bridle.run("eval", suite.toString(), "--agent", "lead", "--model", model);

        assertThat(provider.requests(model))
                .as(eval.out() + eval.err())
                .last()
                .asString()
                .contains("From the child.");
    }
}
