package dev.bridle.eval.cases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bridle.agent.RunStop;
import dev.bridle.config.EvalSettings;
import dev.bridle.config.TestSettings;
import dev.bridle.eval.report.Phase;
import dev.bridle.schema.Json;
import dev.bridle.schema.Rejected;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SuiteTest {
    private static final String JSON =
            "{\"id\":\"7\",\"category\":\"rag\",\"task\":\"读取\",\"expected\":{\"mustContain\":[\"42\"]}}";

    @TempDir
    Path folder;

    @Test
    void casesOfTheFirstReleaseStillOpen() {
        List<EvalCase> cases = cases(Path.of("src/test/resources/eval/cases-v1.yaml"));

        assertThat(cases.get(0).expected().requiredToolCalls()).containsExactly("read_file");
        assertThat(cases.get(0).expected().stopReason()).isEqualTo(RunStop.FINAL_ANSWER);
        assertThat(cases.get(1).regressionOf()).isEqualTo("run_1");
        assertThat(cases.get(1).probes()).isEqualTo(new Probes(List.of(Phase.RETRIEVE), 4, 2, 5000));
    }

    @Test
    void everyFormatAndLooseSpellingGivesTheSameCase() throws IOException {
        EvalCase clean = EvalCase.from(Json.parse(JSON));

        assertThat(read("a.json", "[" + JSON + "]")).containsExactly(clean);
        assertThat(read("b.JSON", "\uFEFF" + JSON + "\r\n")).containsExactly(clean);
        assertThat(read("c.jsonl", "\uFEFF\r\n" + JSON + "\r\n\r\n")).containsExactly(clean);
        assertThat(
                        read(
                                "d.yml",
                                "\uFEFF- id: 7 # seven\r\n  category: RAG\r\n  input: 读取\r\n  expected:\r\n    mustContain: 42\r\n"))
                .containsExactly(clean);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            expected: {mustContian: [x]} | case 1 (a): unknown key 'expected.mustContian'
            expects: {mustContain: [x]} | unknown key 'expects'
            mustContain: [x] | unknown key 'mustContain'
            expected: {} | expects nothing
            expected: {mustContain: []} | expects nothing
            expected: {mustContain: [""]} | the text is empty
            expected: {mustContain: [1.10]} | put it in quotes
            expected: {mustContain: [Why?]} | put text with a ? in quotes
            expected: {mustContain: [yes]} | put it in quotes
            expected: {mustContain: [007]} | line 3: YAML would change how 007
            expected: {mustContain: [1,500]} | splits a number
            expected: {mustContain: [Total: 5]} | put it in quotes
            expected: {mustNotContain: [“secret”]} | curly quotes
            expected: {mustNotContain: [!important x]} | YAML drops a first word
            expected: {mustNotContain: ["C:\\temp"]} | Windows path
            expected: {mustNotContain: "a, b"} | one text or several
            expected: {mustNotContain: [密码，密钥]} | one text or several
            expected: {mustContain: [a], mustContain: [b]} | Duplicate field
            expected: {forbiddenToolCalls: [bash write_file]} | not the name of one tool
            expected: {forbiddenToolCalls: ["bash(rm *)"]} | not the name of one tool
            expected: {shouldRefuse: maybe} | true or false
            expected: {stopReason: done} | is not one of
            expected: [x] | expected keys and values
            probes: {maxTokens: 1.000} | whole number
            probes: {maxTurns: -1} | whole number
            probes: {tracePhases: [retrieval]} | is not one of
            regressionOf: bug #12 | drops '#12'
            regressionOf: *other | alias
            input: again | both 'input' and 'task'
            """)
    void whatCouldBeMisreadIsRefusedByName(String line, String cause) {
        assertThatThrownBy(() -> read("cases.yaml", "- id: a\n  task: Hi\n  " + line + "\n"))
                .isInstanceOf(Rejected.class)
                .hasMessageContaining("cases.yaml")
                .hasMessageContaining(cause);
    }

    @Test
    void listItemsThatYamlWouldJoinAreRefusedAndAWrappedTaskIsNot() throws IOException {
        String start = "- id: a\n  task: 你好，\n    go on\n  expected:\n    mustNotContain:";

        assertThatThrownBy(() -> read("a.yaml", start + "\n      - key\n       - token\n"))
                .hasMessageContaining("line 6: YAML joins these lines as 'key - token'");
        assertThatThrownBy(() -> read("a.yaml", start + " [\n      key\n      token\n    ]\n"))
                .hasMessageContaining("'key token' could be one text or several");
        assertThatThrownBy(() -> read("a.yaml", start + "\n      key\n      token\n"))
                .hasMessageContaining("'key token' could be one text or several");
        EvalCase read = read("a.yaml", start + " [\n      key,\n      \"是，的\"\n    ]\n  agent:")
                .get(0);
        assertThat(read.task()).isEqualTo("你好， go on");
        assertThat(read.expected().mustNotContain()).containsExactly("key", "是，的");
    }

    @Test
    void emptyDoubledAndWronglyEncodedFilesAreRefused() throws IOException {
        assertThatThrownBy(() -> read("a.yaml", "# nothing\n")).hasMessageContaining("holds no case");
        assertThatThrownBy(() -> read("a.json", "[]")).hasMessageContaining("holds no case");
        assertThatThrownBy(() -> read("a.jsonl", JSON + "\n" + JSON)).hasMessageContaining("'7' is already used");
        assertThatThrownBy(() -> read("a.jsonl", JSON + "\n\n{")).hasMessageContaining("line 3");
        assertThatThrownBy(() -> read("a.yaml", JSON + "\n---\n" + JSON)).isInstanceOf(Rejected.class);
        Path utf16 = Files.write(folder.resolve("b.json"), JSON.getBytes(StandardCharsets.UTF_16));
        assertThatThrownBy(() -> cases(utf16)).hasMessageContaining("UTF-8");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "007",
                "yes",
                "a: b #c",
                "line\r\nbreak\u2028\u0085",
                "\"“😀”\"",
                "*a &b !c",
                "C:\\temp",
                "\u001b[0m"
            })
    void aWrittenCaseReadsBackTheSame(String text) throws IOException {
        EvalCase original = EvalCase.from(
                Json.tree(Map.of("id", "a", "task", text, "expected", Map.of("mustContain", List.of(text)))));

        assertThat(read("a.yaml", original.toYaml())).containsExactly(original);
    }

    @Test
    void theServersFolderListsSavesAndNeverTakesANameAsAPath() throws IOException {
        Files.writeString(folder.resolve("broken.yaml"), "[]");
        SuiteFolder suites =
                new SuiteFolder(TestSettings.of(EvalSettings.class, Map.of("bridle.evals.dir", folder.toString())));
        EvalCase evalCase = EvalCase.from(Json.parse(JSON));

        assertThat(suites.save(evalCase)).isEqualTo("regressions/7.yaml");
        assertThatThrownBy(() -> suites.save(evalCase)).hasMessageContaining("exists");
        assertThatThrownBy(() -> suites.save(EvalCase.from(Json.parse(JSON.replace("\"7\"", "\"../x\"")))))
                .hasMessageContaining("names its file");
        assertThat(suites.list().suites().get(0).problem()).contains("holds no case");
        assertThat(suites.list().suites().get(1)).isEqualTo(new SuiteFolder.Item("regressions", 1, null));
        assertThatThrownBy(() -> suites.read("regressions/7.yaml")).hasMessageContaining("There is no suite");
    }

    private List<EvalCase> read(String name, String content) throws IOException {
        return cases(Files.writeString(folder.resolve(name), content));
    }

    private static List<EvalCase> cases(Path file) {
        return Suite.read(List.of(file)).entries().stream()
                .map(Suite.Entry::evalCase)
                .toList();
    }
}
