package dev.bridle.eval.bench;

import static dev.bridle.eval.bench.Fixtures.calling;
import static dev.bridle.eval.bench.Fixtures.json;
import static dev.bridle.eval.bench.Fixtures.replying;
import static dev.bridle.eval.bench.Fixtures.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bridle.model.ModelRequest;
import dev.bridle.schema.ToolSpec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApiBankTest {
    private static final String DIALOGUE = json("""
            {'role': 'User', 'text': 'Water the fern.'}
            {'role': 'API', 'api_name': 'ToolSearcher', 'result': {'input': {'keywords': 'water'}, 'output': \
            {'name': 'Water', 'description': 'Found.', 'input_parameters': {'plant': {'type': 'str'}}}}}
            {'role': 'API', 'api_name': 'Water', 'result': {'input': {'plant': 'fern', 'litres': 2, 'at': null}}}
            """);

    @TempDir
    Path data;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Water | {'plant': ' fern', 'litres': '2'}           | RIGHT
            Water | {'plant': 'fern', 'litres': 2.0}            | RIGHT
            Water | {'plant': 'fern'}                           | WRONG
            Water | {'plant': 'fern', 'litres': 2, 'at': 'six'} | WRONG
            Feed  | {'plant': 'fern', 'litres': 2}              | WRONG
            """)
    void comparesWithTheRecordedCall(String name, String input, Verdict verdict) {
        write(data.resolve("level-1-given-desc/fern.jsonl"), DIALOGUE);
        Task task = new ApiBank().read(data).tasks().get(1);

        assertThat(task.judge(task.attempt(replying(request -> calling(name, input)))))
                .isEqualTo(verdict);
    }

    @Test
    void descriptionsAreReadFromThePythonSource() {
        write(data.resolve("lv1-lv2-samples/level-1-given-desc/fern.jsonl"), DIALOGUE);
        write(data.resolve("apis/water.py"), """
                class Water(API):
                    description = 'Waters a user\\'s plant.'
                    input_parameters = {
                        "litres": {'type': 'int', 'description': "How much, as in {'n': 2}"},  # metric
                    }
                """);

        ToolSpec water =
                requestOf(new ApiBank().read(data).tasks().get(1)).tools().get(1);

        assertThat(water.description()).isEqualTo("Waters a user's plant.");
        assertThat(water.inputSchema().at("/properties/litres/type").asText()).isEqualTo("integer");
    }

    @Test
    void atLevelTwoAnApiIsOfferedOnlyOnceItHasBeenFound() {
        write(data.resolve("level-2-toolsearcher/fern.jsonl"), DIALOGUE);
        TaskSet set = new ApiBank().read(data);

        ModelRequest first = requestOf(set.tasks().get(0));
        assertThat(first.tools()).extracting(ToolSpec::name).containsExactly("ToolSearcher");
        assertThat(first.messages().get(1).text()).isEqualTo("User: Water the fern.\n");
        assertThat(requestOf(set.tasks().get(1)).tools())
                .extracting(ToolSpec::name)
                .contains("Water");
        assertThat(set.official()).isFalse();
    }

    private static ModelRequest requestOf(Task task) {
        List<ModelRequest> requests = new ArrayList<>();
        task.attempt(replying(request -> {
            requests.add(request);
            return calling("any", "{}");
        }));
        return requests.get(0);
    }
}
