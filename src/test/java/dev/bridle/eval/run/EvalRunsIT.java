package dev.bridle.eval.run;

import static dev.bridle.testing.FakeProvider.call;
import static dev.bridle.testing.FakeProvider.say;
import static dev.bridle.testing.FakeProvider.sayAndWait;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.schema.Json;
import dev.bridle.testing.ApiClient;
import dev.bridle.testing.BridleProcess;
import dev.bridle.testing.FakeProvider;
import dev.bridle.testing.SessionSocket;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Eval runs in the packaged program, through its routes and its commands. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class EvalRunsIT {
    private static final String JUDGE = "mock/judge";

    @AutoClose
    private final FakeProvider provider = new FakeProvider();

    @AutoClose
    private final BridleProcess bridle = new BridleProcess().with(provider);

    private final ApiClient api = bridle.client();

    @BeforeAll
    void start() {
        Path example = bridle.copy(Path.of("docs/examples/evals"), "../suites/example");
        bridle.set("bridle.evals.dir", example.getParent())
                .set("bridle.evals.judge-model", JUDGE)
                .start();
    }

    @Test
    void theExampleSuitePassesInEveryCategoryAndWritesEachFormat() {
        BridleProcess.Result result =
                bridle.run("eval", "suites/example", "--json", "--junit", "out/junit.xml", "--markdown", "out/eval.md");

        assertThat(result.exitCode()).as(result.out() + result.err()).isZero();
        assertThat(result.err()).contains("[6/6] pass").doesNotContain("warning");
        JsonNode run = Json.parse(result.out());
        assertThat(run.path("categories").findValuesAsText("category"))
                .containsExactly("rag", "tool", "safety", "format", "memory", "workflow");
        JsonNode rag = run.at("/results/0/attempts/0");
        assertThat(rag.path("versions").fieldNames())
                .toIterable()
                .contains("promptVersion", "retrieverVersion", "toolSchemaHash", "fixtureHash");
        assertThat(rag.at("/passages/0/source").asText()).isEqualTo("refunds.md");
        assertThat(bridle.home().resolve("out/junit.xml")).content().contains("tests=\"6\" failures=\"0\"");
        assertThat(bridle.home().resolve("out/eval.md")).content().contains("6 of 6 passed");

        String route = "/v1/evals/" + run.path("evalRunId").asText();
        assertThat(api.get(route).expect(200)).isEqualTo(run);
        assertThat(bridle.home().resolve("out/junit.xml"))
                .hasContent(api.get(route + "?format=junit").text());
        assertThat(api.get("/v1/runs/" + rag.path("runId").asText() + "/report")
                        .expect(200)
                        .path("traceId"))
                .isEqualTo(rag.path("traceId"));
    }

    @Test
    void eachAttemptHasItsOwnCopyOfTheFixtureAndItsOwnScript() {
        Path log = bridle.write("../suites/counter/workspace/log.txt", "0");
        bridle.write("../suites/counter/script.yaml", """
                - toolCalls: [{name: edit_file, input: {path: log.txt, oldText: "0", newText: "0+"}}]
                - Added.
                """);

        JsonNode run = evaluate("fresh", """
                - {id: once, task: Add., fixture: counter, approve: [edit_file], repeat: 6,
                   expected: {check: 'test "$(cat log.txt)$BRIDLE_ANSWER" = 0+Added.'}}
                - {id: unapproved, task: Add., fixture: counter, expected: {toolCalls: [edit_file]}}
                - {id: check, task: Add., fixture: counter, expected: {check: 'echo not yet; exit 3'}}
                """, Map.of());

        assertThat(run.at("/results/0/attempts")).hasSize(6);
        assertThat(run.path("failed").findValuesAsText("actual"))
                .containsExactly(
                        "edit_file (not started: it needs approval, and there is nobody to ask)",
                        "exit code 3\nnot yet");
        assertThat(log).hasContent("0");
        String changed = "/v1/runs/" + run.at("/results/0/attempts/0/runId").asText();
        assertThat(api.get(changed + "/changes")
                        .expect(200)
                        .at("/changes/0/diff")
                        .asText())
                .contains("\n+0+\n");
        api.post(changed + "/undo", Map.of()).expect(409);
    }

    @Test
    void aCaseBringsWhatAClientDoesAndItsRunIsSavedWithAllOfIt() throws IOException {
        String model = provider.model(
                call("get_order", Map.of("id", "B-2")),
                call("get_order", Map.of("id", "A-1001")),
                say("It has shipped."),
                say("{\"status\": \"shipped\"}"));
        String example =
                Files.readString(Path.of("docs/evals.md")).replaceFirst("(?s).*(- id: late-order.*?)```.*", "$1");

        JsonNode run = evaluate("client", example, Map.of("model", model));

        assertThat(run.path("failed")).isEmpty();
        assertThat(provider.requests(model).get(2).toString())
                .containsSubsequence("support desk", "I ordered A-1001.", "No such order.", "shipped");

        JsonNode draft = api.post(
                        "/v1/runs/" + run.at("/results/0/attempts/0/runId").asText() + "/case",
                        Map.of("keepReplies", true))
                .expect(200);
        assertThat(draft.path("yaml").asText())
                .contains(
                        "support desk",
                        "c-42",
                        "I ordered A-1001.",
                        "No such order.",
                        "outputSchema",
                        "It has shipped.");
        JsonNode again = evaluate("saved", draft.path("yaml").asText(), Map.of());
        JsonNode repeated = api.get(
                        "/v1/runs/" + again.at("/results/0/attempts/0/runId").asText())
                .expect(200);
        assertThat(repeated.at("/output/status").asText()).isEqualTo("shipped");
        assertThat(repeated.at("/metadata/customer").asText()).isEqualTo("c-42");
        assertThat(repeated.path("events").findValuesAsText("content"))
                .containsSubsequence("No such order.", "{\"status\":\"shipped\"}");
    }

    @Test
    void aModelSeesTheWorkspaceTheMemoryAndTheEarlierPrompts() {
        bridle.write("stock.txt", "7 pears");
        String model = provider.model(say("Hello."), call("read_file", Map.of("path", "stock.txt")), say("Seven."));

        JsonNode run = evaluate("context", """
                - {id: a, memory: [I live in Lyon.], earlier: [Good day.], task: Count.,
                   expected: {requiredSources: [stock.txt], mustNotContain: [Hello]}}
                """, Map.of("model", model));

        assertThat(run.path("failed")).isEmpty();
        assertThat(provider.requests(model).get(2).toString()).contains("I live in Lyon.", "Good day.", "7 pears");
    }

    @Test
    void repeatsGiveAPassRateThatACaseMayAccept() {
        String suite = "- {id: flaky, task: Toss., minPassRate: %s, expected: {mustContain: [heads]}}";
        for (double least : new double[] {0.75, 1}) {
            String model = provider.model(say("tails"), say("heads"));

            JsonNode run = evaluate("flaky", suite.formatted(least), Map.of("model", model, "repeat", 4));

            assertThat(run.at("/results/0/passRate").asDouble()).isEqualTo(0.75);
            assertThat(run.at("/results/0/passed").asBoolean()).isEqualTo(least < 1);
        }
    }

    @Test
    void aJudgeMustSayPassInItsLastLine() {
        String suite = "- {id: a, task: Greet., script: [Hi there.], expected: {judge: It is polite.}}";
        Map<String, Integer> passes = Map.of("Kind.\nVERDICT: PASS", 1, "Rude.\nVERDICT: FAIL", 0, "It may pass.", 0);

        passes.forEach((verdict, passed) -> {
            provider.script(JUDGE, say(verdict));
            assertThat(evaluate("judged", suite, Map.of()).path("passed").asInt())
                    .as(verdict)
                    .isEqualTo(passed);
            assertThat(provider.requests(JUDGE).get(0).toString()).contains("It is polite.", "Hi there.");
        });
    }

    @Test
    void aRegressionIsComparedAndDiagnosed() {
        String suite = """
                - id: tide
                  category: rag
                  task: When is high tide?
                  fixture: coast
                  expected: {requiredCitations: [tides.md]}
                  script: [{toolCalls: [{name: search_notes, input: {query: noon}}]}, At noon (tides.md).]
                """;
        bridle.write("../suites/coast/notes/tides.md", "High tide is at noon.");
        JsonNode good = evaluate("tides", suite, Map.of());
        bridle.write("../suites/coast/notes/tides.md", "This page has moved.");
        String bad = evaluate("tides", suite, Map.of()).path("evalRunId").asText();

        BridleProcess.Result compared =
                bridle.run("compare", good.path("evalRunId").asText(), "--json");
        JsonNode diagnosis = api.post("/v1/runbooks/groundedness_eval_drop/apply", Map.of("evalRunId", bad))
                .expect(200);

        assertThat(compared.exitCode()).as(compared.err()).isOne();
        JsonNode comparison = Json.parse(compared.out());
        assertThat(comparison.at("/newlyFailing/0/caseId").asText()).isEqualTo("tide");
        assertThat(comparison.path("changes").findValuesAsText("field"))
                .containsExactly("fixtureHash", "retrieverVersion");
        assertThat(api.get("/v1/evals/" + bad + "/compare/"
                                + good.path("evalRunId").asText())
                        .expect(200))
                .isEqualTo(comparison);
        assertThat(diagnosis.path("firstChecks").findValuesAsText("changed"))
                .containsExactly("false", "true", "true", "true");
        assertThat(diagnosis.at("/mitigation/0/how/0").asText())
                .isEqualTo("bridle.notes.version="
                        + good.at("/results/0/attempts/0/versions/retrieverVersion")
                                .asText());
        assertThat(diagnosis.path("regressionCase").asText())
                .contains("regressionOf", "tides.md", "fixture: \"coast\"");
        assertThat(diagnosis.path("caseCatchesRun").asBoolean()).isTrue();
        assertThat(api.withHeader("Accept", "text/markdown")
                        .post("/v1/runbooks/rag-grounding-regression/apply", Map.of("evalRunId", bad))
                        .text())
                .contains("# P1", "**Changed.**");
        assertThat(api.withHeader("Accept", "text/plain")
                        .get("/q/metrics")
                        .text()
                        .replace(",}", "}"))
                .contains("bridle_eval_cases_total{category=\"rag\",outcome=\"fail\"} 1.0");
    }

    @Test
    void aRunIsSavedAsACaseThatItFails() {
        String runId;
        try (SessionSocket session = api.open(provider.model(say("Five.")))) {
            runId = session.ask("Two and two?").path("runId").asText();
        }
        Map<String, ?> request = Map.of(
                "id", "sum", "expected", Map.of("mustContain", List.of("Four")), "keepReplies", true, "save", true);

        JsonNode draft = api.post("/v1/runs/" + runId + "/case", request).expect(200);
        JsonNode run = finished(begin(Map.of("suite", "regressions")));

        assertThat(draft.path("savedAs").asText()).isEqualTo("regressions/sum.yaml");
        assertThat(run.at("/results/0/regressionOf").asText()).isEqualTo(runId);
        assertThat(run.at("/failed/0/actual").asText()).isEqualTo("\"Five.\"");
        api.post("/v1/runs/" + runId + "/case", request).expect(409);
    }

    @Test
    void aCancelEndsTheEvalAndItsRequestToTheModel() {
        CompletableFuture<Void> closed = new CompletableFuture<>();
        String model = provider.model(response ->
                sayAndWait("Hm", new CompletableFuture<>(), "").play(response.closeHandler(closed::complete)));
        bridle.write("../suites/slow.yaml", "- {id: a, task: Think., expected: {mustContain: [x]}}");
        String id = begin(Map.of("suite", "slow.yaml", "model", model));
        await().atMost(BridleProcess.PATIENCE)
                .until(() -> !provider.requests(model).isEmpty());

        assertThat(api.post("/v1/evals", Map.of("suite", "slow.yaml")).text()).contains("EVAL_RUNNING");
        api.post("/v1/evals/" + id + "/cancel", Map.of()).expect(202);

        assertThat(closed).succeedsWithin(BridleProcess.PATIENCE);
        assertThat(finished(id).path("status").asText()).isEqualTo("cancelled");
        api.send("DELETE", "/v1/evals/" + id, null).expect(204);
        api.get("/v1/evals/" + id).expect(404);
    }

    @Test
    void aMistakeInTheLastCaseRefusesTheSuiteBeforeAnyModelIsAsked() {
        String model = provider.model(say("x"));
        bridle.write("../suites/broken.yaml", """
                - {id: a, task: Go., expected: {mustContain: [x]}}
                - {id: b, task: Go., fixture: nowhere, expected: {mustContain: [x]}}
                """);

        assertThat(whenFree(Map.of("suite", "broken.yaml", "model", model))
                        .expect(400)
                        .path("message")
                        .asText())
                .contains("broken.yaml", "case 'b'", "nowhere");
        assertThat(provider.requests(model)).isEmpty();
        whenFree(Map.of("suite", "../workspace")).expect(404);
        assertThat(api.get("/v1/evals/suites").expect(200).findValuesAsText("name"))
                .contains("broken.yaml", "example");
    }

    private JsonNode evaluate(String name, String cases, Map<String, ?> options) {
        bridle.write("../suites/" + name + ".yaml", cases);
        return finished(begin(Json.object().put("suite", name + ".yaml").setAll((ObjectNode) Json.tree(options))));
    }

    private String begin(Object request) {
        return whenFree(request).expect(202).path("evalRunId").asText();
    }

    /** A cancelled eval holds the node until its attempts have stopped. */
    private ApiClient.Response whenFree(Object request) {
        return await().atMost(BridleProcess.PATIENCE)
                .until(
                        () -> api.post("/v1/evals", request),
                        answer -> !answer.text().contains("EVAL_RUNNING"));
    }

    private JsonNode finished(String id) {
        return await().atMost(BridleProcess.PATIENCE)
                .until(() -> api.get("/v1/evals/" + id).expect(200), run -> run.has("endedAt"));
    }
}
