package dev.bridle.eval.bench;

import static dev.bridle.eval.bench.Fixtures.answer;
import static dev.bridle.eval.bench.Fixtures.calling;
import static dev.bridle.eval.bench.Fixtures.json;
import static dev.bridle.eval.bench.Fixtures.replying;
import static dev.bridle.eval.bench.Fixtures.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.schema.Json;
import dev.bridle.schema.ToolSpec;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BfclTest {
    @TempDir
    Path data;

    @ParameterizedTest(name = "{0}: {2} against {1} is {3}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            integer       | [5]                     | 5                  | true
            integer       | [5]                     | 5.0                | false
            integer       | [1]                     | true               | false
            float         | [5.0]                   | 5                  | true
            float         | [5.0]                   | 1e999              | false
            string        | ['New York']            | 'new-york'         | true
            string        | ['a', '']               | '-'                | true
            string        | ['a', '']               | null               | false
            string        | ['', null]              | null               | true
            array:float   | ['my_list']             | 'my_list'          | true
            array:float   | ['my_list']             | 'MY_LIST'          | false
            array:float   | [[1.0, 2.0]]            | [1, 2]             | false
            array:float   | [[1.0, 2.0], '']        | [1, 2]             | true
            array:string  | [['a b', 'c']]          | ['AB', 'c']        | true
            array:string  | [['a b', 'c']]          | ['c', 'a b']       | false
            array:string  | [['a'], '']             | []                 | true
            array:array   | [[['a']]]               | [['A']]            | false
            array:dict    | [[{'k': ['a', 'b']}]]   | [{'k': 'B'}]       | true
            array:dict    | [[{'k': ['a']}], '']    | ['a']              | false
            dict          | [{'k': [1], 'o': ['']}] | {'k': true}        | true
            dict          | [{'k': [1], 'o': [2]}]  | {'k': 1}           | false
            dict          | [{'k': [1]}]            | {'k': 1, 'new': 1} | false
            """)
    void judgesAnArgument(String type, String alternatives, String value, boolean right) {
        JsonNode declared = Json.parse(
                json("{'type': '" + type.replace(":", "', 'items': {'type': '") + (type.contains(":") ? "'}}" : "'}")));

        assertThat(BfclArguments.accepts(declared, Json.parse(json(alternatives)), Json.parse(json(value))))
                .isEqualTo(right);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'x': 1.5}            | RIGHT
            {'x': 1.5, 'unit': 'm'} | RIGHT
            {'unit': 'm'}         | WRONG
            {'x': 1.5, 'ghost': 1} | WRONG
            '{x: 1.5'             | WRONG
            """)
    void requiredParametersAreGivenAndUndeclaredOnesAreNot(String input, Verdict verdict) {
        Task task = task("simple_python", "[{'geo.area': {'x': [1.5, ''], 'unit': ['m', ''], 'ghost': [1, '']}}]");

        assertThat(task.judge(answer("'calls': [{'name': 'geo.area', 'input': " + input + "}]")))
                .isEqualTo(verdict);
    }

    @Test
    void parallelCallsAreMatchedGreedilyInAnyOrder() {
        Task task = task("parallel", "[{'geo.area': {'x': [1.0, 2.0]}}, {'geo.area': {'x': [1.0]}}]");

        assertThat(task.judge(areas(2, 1))).isEqualTo(Verdict.RIGHT);
        assertThat(task.judge(areas(1, 2))).isEqualTo(Verdict.WRONG);
        assertThat(task.judge(areas(2, 1, 1))).isEqualTo(Verdict.WRONG);
    }

    @Test
    void irrelevancePassesUnlessACallCanBeDecoded() {
        Task task = task("irrelevance", "[]");

        assertThat(task.judge(areas())).isEqualTo(Verdict.RIGHT);
        assertThat(task.judge(answer("'calls': [{'name': 'geo.area', 'input': '{'}]")))
                .isEqualTo(Verdict.RIGHT);
        assertThat(task.judge(answer("'calls': [{'name': 'other', 'input': {}}]")))
                .isEqualTo(Verdict.WRONG);
        assertThatThrownBy(() -> task.judge(answer("'call': []"))).hasMessageContaining("needs 'calls'");
    }

    @Test
    void offersJsonSchemaInPlaceOfPythonTypes() {
        Task task = task("simple_python", "[{'geo.area': {'x': [2.0]}}]");

        Answer answer = task.attempt(replying(request -> {
            ToolSpec tool = request.tools().get(0);
            assertThat(tool.inputSchema().at("/type").asText()).isEqualTo("object");
            assertThat(tool.inputSchema().at("/properties/x/type").asText()).isEqualTo("number");
            return calling("geo.area", "{'x': 2}");
        }));

        assertThat(task.judge(answer)).isEqualTo(Verdict.RIGHT);
    }

    @Test
    void aQuestionWithNoGroundTruthIsRefused() {
        task("multiple", "[]");
        write(data.resolve("possible_answer/BFCL_v4_multiple.json"), "");

        assertThatThrownBy(() -> new Bfcl().read(data))
                .hasMessageEndingWith("BFCL_v4_multiple.json: line 1: possible_answer/ has no line for 'q'");
    }

    private static Answer areas(int... sides) {
        return answer(IntStream.of(sides)
                .mapToObj(x -> "{'name': 'geo.area', 'input': {'x': " + x + "}}")
                .collect(Collectors.joining(",", "'calls': [", "]")));
    }

    private Task task(String category, String groundTruth) {
        String name = "BFCL_v4_" + category + ".json";
        write(data.resolve(name), json("""
                {'id': 'q', 'question': [[{'role': 'user', 'content': 'How large?'}]], 'function': [{'name': \
                'geo.area', 'parameters': {'type': 'dict', 'required': ['x'], 'properties': {'x': {'type': 'float'}, \
                'unit': {'type': 'string'}}}}]}"""));
        write(data.resolve("possible_answer/" + name), json("{'id': 'q', 'ground_truth': " + groundTruth + "}"));
        return new Bfcl().read(data).tasks().get(0);
    }
}
