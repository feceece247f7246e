package dev.bridle.eval.bench;

import static dev.bridle.eval.bench.Fixtures.answer;
import static dev.bridle.eval.bench.Fixtures.ending;
import static dev.bridle.eval.bench.Fixtures.json;
import static dev.bridle.eval.bench.Fixtures.working;
import static dev.bridle.eval.bench.Fixtures.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SweBenchTest {
    @TempDir
    Path home;

    @Test
    void theAgentWorksAtTheBaseCommitAndItsChangesApplyThere() throws Exception {
        Path clone = home.resolve("acme__calc");
        write(clone.resolve("calc.py"), "return a - b\n");
        git(clone, "init");
        String base = commit(clone);
        write(clone.resolve("calc.py"), "the later fix\n");
        String later = commit(clone);
        Task task = task(base);
        task.checkReady();

        Answer answer = task.attempt(working((workspace, prompt) -> {
            assertThat(prompt.text()).contains("add() subtracts").doesNotContain("SECRET");
            assertThat(workspace.resolve("calc.py")).hasContent("return a - b");
            assertThat(WorkingCopy.hasCommit(workspace, later)).isFalse();
            write(workspace.resolve("calc.py"), "return a + b\n");
            write(workspace.resolve("tests/new.py"), "assert add(1, 1) == 2\n");
            write(workspace.resolve(".git/config"), "[broken by the agent");
            return List.of(ending("Fixed."));
        }));

        JsonNode prediction = new SweBench(home).prediction(answer).orElseThrow();
        assertThat(prediction.fieldNames())
                .toIterable()
                .containsExactly("instance_id", "model_name_or_path", "model_patch");
        assertThat(clone.resolve("calc.py")).hasContent("the later fix");
        git(clone, "checkout", base);
        git(
                clone,
                "apply",
                write(home.resolve("fix.diff"), prediction.path("model_patch").asText())
                        .toString());
        assertThat(clone.resolve("calc.py")).hasContent("return a + b");
        assertThat(clone.resolve("tests/new.py")).exists();
        assertThatThrownBy(task("0".repeat(40))::checkReady).hasMessageContaining("lacks the commit");
    }

    @Test
    void aMissingCloneOrAnOddCommitIsRefused() {
        assertThatThrownBy(task("a".repeat(40))::checkReady).hasMessageContaining("holds no clone of acme/calc");
        assertThatThrownBy(() -> task("--help")).hasMessageContaining("whole commit hash");
    }

    private Task task(String commit) {
        Path file = write(home.resolve("tasks.json"), json("""
                [{'instance_id': 'acme__calc-1', 'repo': 'acme/calc', 'base_commit': '%s',
                  'problem_statement': 'add() subtracts', 'patch': 'SECRET', 'hints_text': 'SECRET'}]""".formatted(commit)));
        return new SweBench(home).read(file).tasks().get(0);
    }

    private static String commit(Path clone) throws Exception {
        git(clone, "add", ".");
        git(clone, "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "change");
        return git(clone, "rev-parse", "HEAD").strip();
    }

    private static String git(Path clone, String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of("git", "-C", clone.toString()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
        builder.environment().put("GIT_CONFIG_GLOBAL", "/dev/null");
        Process git = builder.start();
        String output = new String(git.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(git.waitFor()).as(output).isZero();
        return output;
    }
}
