package dev.bridle.eval.bench;

import static dev.bridle.eval.bench.Fixtures.calling;
import static dev.bridle.eval.bench.Fixtures.json;
import static dev.bridle.eval.bench.Fixtures.replying;
import static dev.bridle.eval.bench.Fixtures.write;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ToolBenchTest {
    @Test
    void exactlyTheRelevantApisAreChosen(@TempDir Path data) {
        write(data.resolve("G1_tool.json"), json("""
                [{'query_id': 7, 'query': 'When is high tide?', 'relevant APIs': [['7 Seas', 'get/tide']], 'api_list': [
                  {'tool_name': '7 Seas', 'api_name': 'get tide'},
                  {'tool_name': '7 Seas', 'api_name': 'get/tide',
                   'required_parameters': [{'name': 'port[id]', 'type': 'NUMBER'}]}]}]"""));
        Task task = new ToolBench().read(data).tasks().get(0);

        Answer second = task.attempt(replying(request -> {
            assertThat(request.tools()
                            .get(1)
                            .inputSchema()
                            .at("/properties/port_id_/type")
                            .asText())
                    .isEqualTo("number");
            return calling(request.tools().get(1).name(), "{}");
        }));
        Answer first =
                task.attempt(replying(request -> calling(request.tools().get(0).name(), "{}")));

        assertThat(task.id()).isEqualTo("G1_tool_7");
        assertThat(task.judge(second)).isEqualTo(Verdict.RIGHT);
        assertThat(task.judge(first)).isEqualTo(Verdict.WRONG);
    }
}
