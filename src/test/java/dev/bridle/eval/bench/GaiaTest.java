package dev.bridle.eval.bench;

import static dev.bridle.eval.bench.Fixtures.answer;
import static dev.bridle.eval.bench.Fixtures.ending;
import static dev.bridle.eval.bench.Fixtures.json;
import static dev.bridle.eval.bench.Fixtures.working;
import static dev.bridle.eval.bench.Fixtures.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bridle.schema.Json;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GaiaTest {
    @TempDir
    Path split;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1200      | $1,200.00   | true
            12        | 12 apples   | false
            12        | 12d         | false
            a, b; 3   | A;B, 3.0%   | true
            a, b      | b, a        | false
            a, b      | a, b,       | false
            St. X, b  | St X, b     | false
            St. Ives  | st ives!    | true
            Ives      | the Ives    | false
            """)
    void theReferenceDecidesTheRule(String reference, String answer, boolean right) {
        assertThat(Gaia.matches(reference, answer)).isEqualTo(right);
    }

    @Test
    void theAgentSeesTheAttachmentAndNotTheAnswer() {
        write(split.resolve("stock.csv"), "pears,7");
        Task task = task("stock.csv", "7");

        Answer answer = task.attempt(working((workspace, prompt) -> {
            assertThat(workspace.toFile().list()).containsExactly("stock.csv");
            assertThat(prompt.text()).contains("How many pears?", "stock.csv").doesNotContain("7");
            return List.of(ending("Final answer: soon.\n**FINAL ANSWER:** 7"));
        }));

        assertThat(task.judge(answer)).isEqualTo(Verdict.RIGHT);
        assertThat(new Gaia().prediction(answer)).contains(Json.parse(json("{'task_id':'t','model_answer':'7'}")));
    }

    @Test
    void aPrivateAnswerIsUnscored() {
        assertThat(task("", "?").judge(answer("'text': ''"))).isEqualTo(Verdict.UNSCORED);
    }

    @Test
    void anAttachmentMustLieBesideTheMetadata() {
        assertThatThrownBy(() -> task("../other.txt", "7")).hasMessageContaining("beside the metadata");
        assertThatThrownBy(task("gone.txt", "7")::checkReady).hasMessageContaining("gone.txt: no such file");
    }

    @Test
    void parquetIsNamedAsTheCause() {
        write(split.resolve("metadata.parquet"), "PAR1");

        assertThatThrownBy(() -> new Gaia().read(split)).hasMessageContaining("convert it to JSON Lines");
    }

    private Task task(String attachment, String reference) {
        String line = "{'task_id': 't', 'Level': 1, 'Question': 'How many pears?', 'file_name': '" + attachment
                + "', 'Final answer': '" + reference + "'}";
        write(split.resolve("metadata.jsonl"), json(line));
        return new Gaia().read(split).tasks().get(0);
    }
}
