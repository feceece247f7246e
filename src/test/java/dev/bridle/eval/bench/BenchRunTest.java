package dev.bridle.eval.bench;

import static dev.bridle.eval.bench.Fixtures.calling;
import static dev.bridle.eval.bench.Fixtures.json;
import static dev.bridle.eval.bench.Fixtures.replying;
import static dev.bridle.eval.bench.Fixtures.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bridle.schema.Failure;
import dev.bridle.schema.Reply;
import dev.bridle.schema.StopReason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BenchRunTest {
    private static final Reply DOWN =
            new Reply(List.of(), StopReason.ERROR, "test/model", null, null, new Failure("MODEL_OVERLOADED", "down"));

    private final AtomicInteger requests = new AtomicInteger();
    private final Contestant right = replying(request -> {
        requests.incrementAndGet();
        return calling("sea/tide", "{}");
    });

    @TempDir
    Path home;

    @Test
    void aFailedTaskIsNotScoredAndOnlyItIsTriedAgain() {
        Path out = home.resolve("out.jsonl");
        Contestant flaky =
                replying(request -> request.messages().get(1).text().equals("2") ? DOWN : calling("no", "{}"));

        Scoreboard first = bench(3).run(flaky, out, 2);
        Scoreboard second = bench(3).run(right, out, 2);

        assertThat(first.unanswered()).isOne();
        assertThat(first.groups()).containsExactly(new Scoreboard.Row("g", 0, 2, 0, 0.0));
        assertThat(requests).hasValue(1);
        assertThat(second.tokens()).isEqualTo(45);
        assertThat(second.toText()).contains("33.3%", "Not the official measure.");
    }

    @Test
    void anAnswerThatWasCutShortIsAskedForAgain() throws IOException {
        Path out = home.resolve("out.jsonl");
        bench(2).run(right, out, 1);
        String whole = Files.readString(out);
        Files.writeString(out, whole.substring(0, whole.length() - 9));

        bench(2).run(right, out, 1);

        assertThat(requests).hasValue(3);
        assertThat(out).hasContent(whole);
    }

    @Test
    void anotherContestantsAnswersAreLeftAlone() {
        String theirs = json("{'id': 'g_1', 'calls': [], 'by': 'other/model'}\n");
        Path out = write(home.resolve("out.jsonl"), theirs);

        assertThatThrownBy(() -> bench(1).run(right, out, 1)).hasMessageContaining("not by test/model");
        assertThat(out).hasContent(theirs);
    }

    @Test
    void stopsAskingAProviderThatKeepsFailing() {
        Contestant down = replying(request -> {
            requests.incrementAndGet();
            return DOWN;
        });

        assertThat(bench(30).run(down, home.resolve("out.jsonl"), 1).unanswered())
                .isEqualTo(30);
        assertThat(requests).hasValue(BenchRun.MAX_FAILURES_IN_A_ROW);
    }

    @Test
    void scoresAFileSavedOnWindowsLineByLineAndNamesAnUnknownTask() {
        String lines =
                json("\uFEFF{'id': 'g_1', 'calls': []}\r\n\r\n{'id': 'g_1', 'calls': [{'name': 'sea/tide'}]}\r\n");

        assertThat(bench(1).score(write(home.resolve("a.jsonl"), lines)))
                .extracting(Scoreboard.Judged::verdict)
                .containsExactly(Verdict.WRONG, Verdict.RIGHT);
        assertThatThrownBy(() -> bench(1).score(write(home.resolve("a.jsonl"), lines + json("{'id': 'g_9'}"))))
                .hasMessageEndingWith("a.jsonl: line 4: the benchmark has no task 'g_9'");
    }

    @Test
    void aSliceTakesTheFirstTasksOfKnownGroups() {
        TaskSet set = bench(3).set();

        assertThat(set.slice(List.of("g"), 2).tasks()).extracting(Task::id).containsExactly("g_1", "g_2");
        assertThatThrownBy(() -> set.slice(List.of("h"), 2)).hasMessageContaining("the data has g");
    }

    private BenchRun bench(int tasks) {
        String lines = IntStream.rangeClosed(1, tasks)
                .mapToObj(n -> "{'query_id': " + n + ", 'query': '" + n + "', 'relevant APIs': [['sea', 'tide']], "
                        + "'api_list': [{'tool_name': 'sea', 'api_name': 'tide'}]}")
                .collect(Collectors.joining("\n"));
        ToolBench benchmark = new ToolBench();
        return new BenchRun(benchmark, benchmark.read(write(home.resolve("g.json"), json(lines))), line -> {});
    }
}
