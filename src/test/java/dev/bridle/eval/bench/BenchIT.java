package dev.bridle.eval.bench;

import static dev.bridle.eval.bench.Fixtures.json;
import static dev.bridle.testing.FakeProvider.call;
import static dev.bridle.testing.FakeProvider.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bridle.schema.Json;
import dev.bridle.testing.BridleProcess;
import dev.bridle.testing.FakeProvider;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class BenchIT {
    @AutoClose
    private final FakeProvider provider = new FakeProvider();

    @AutoClose
    private final BridleProcess bridle = new BridleProcess().with(provider);

    @Test
    void runsBfclThroughAProviderAndScoresTheAnswersAgain() {
        Path data = bridle.write("BFCL_v4_multiple.json", json("""
                {'id': 'q', 'question': [[{'role': 'user', 'content': 'How large?'}]], 'function': [{'name': 'geo.area', \
                'parameters': {'type': 'dict', 'properties': {'sides': {'type': 'array', 'items': {'type': 'float'}}}}}]}
                """)).getParent();
        bridle.write(
                "possible_answer/BFCL_v4_multiple.json",
                json("{'id': 'q', 'ground_truth': [{'geo.area': {'sides': [[2.0]]}}]}"));
        provider.script(FakeProvider.DEFAULT_MODEL, call("geo_area", Map.of("sides", new double[] {2.0})));

        BridleProcess.Result run = bridle.run("bench", "bfcl", data.toString());
        BridleProcess.Result scored = bridle.run("bench", "bfcl", data.toString(), "--score", "bfcl-answers.jsonl");

        assertThat(run.exitCode()).as(run.err()).isZero();
        assertThat(run.out()).containsPattern("multiple +1 +0 +0 +100.0%");
        assertThat(scored.out()).isEqualTo(json("{'id':'q','valid':true}\n"));
    }

    @Test
    void theAgentReadsAGaiaAttachment() {
        bridle.write("stock.csv", "pears,7");
        bridle.write(
                "metadata.jsonl",
                json(
                        "{'task_id': 't', 'Level': '1', 'Question': 'Pears?', 'file_name': 'stock.csv', 'Final answer': '7'}"));
        String model = provider.model(call("read_file", Map.of("path", "stock.csv")), say("FINAL ANSWER: 7"));

        BridleProcess.Result run =
                bridle.run("bench", "gaia", bridle.workspace().toString(), "--model", model, "--json");

        assertThat(run.exitCode()).as(run.err()).isZero();
        assertThat(Json.parse(run.out()).at("/groups/0/right").asInt()).isOne();
        assertThat(provider.requests(model).get(1).toString()).contains("pears,7");
        assertThat(bridle.home().resolve("gaia-answers.predictions.jsonl"))
                .hasContent(json("{'task_id':'t','model_answer':'7'}"));
    }
}
