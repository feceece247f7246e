package dev.bridle.eval.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.eval.bench.Scoreboard.Judged;
import dev.bridle.schema.Json;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.UserFiles;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Has a contestant answer the tasks that it has not answered yet, or scores answers from elsewhere. Both block. */
public record BenchRun(Benchmark benchmark, TaskSet set, Consumer<String> progress) {
    /** After this many, the provider or the set-up is at fault, and the remaining tasks would fail too. */
    static final int MAX_FAILURES_IN_A_ROW = 10;

    /** Judges each line of the file, in its order. A task may have any number of answers. */
    public List<Judged> score(Path answers) {
        Map<String, Task> tasks = set.tasks().stream().collect(Collectors.toMap(Task::id, Function.identity()));
        List<Judged> judged = DataFiles.records(answers, line -> {
            // WebArena's ids are numbers.
            String id = DataFiles.text(line, "id");
            Task task = tasks.get(id);
            if (task == null) {
                throw Rejected.badInput("the benchmark has no task '" + id + "'");
            }
            return Judged.of(task, Json.convert(((ObjectNode) line).put("id", id), Answer.class));
        });
        if (judged.isEmpty()) {
            throw UserFiles.problem(answers, "holds no answers");
        }
        return judged;
    }

    public Scoreboard run(Contestant contestant, Path out, int parallel) {
        set.tasks().forEach(Task::checkReady);
        AnswerFile file = new AnswerFile(out);
        Map<String, Answer> answers = new ConcurrentHashMap<>(file.resume(contestant.name()));
        List<Task> open = set.tasks().stream()
                .filter(task -> !answers.containsKey(task.id()))
                .toList();
        progress.accept("Tasks: %d to run, %d already in %s"
                .formatted(open.size(), set.tasks().size() - open.size(), out));
        AtomicInteger tried = new AtomicInteger();
        AtomicInteger failuresInARow = new AtomicInteger();
        inParallel(open, parallel, task -> {
            if (failuresInARow.get() >= MAX_FAILURES_IN_A_ROW) {
                return;
            }
            String outcome;
            try {
                Answer answer = task.attempt(contestant);
                file.add(answer);
                answers.put(task.id(), answer);
                failuresInARow.set(0);
                outcome = task.judge(answer).name().toLowerCase(Locale.ROOT);
            } catch (AttemptFailed e) {
                failuresInARow.incrementAndGet();
                outcome = "no answer: " + e.getMessage();
            }
            progress.accept("[%d/%d] %s: %s".formatted(tried.incrementAndGet(), open.size(), task.id(), outcome));
        });
        List<Judged> judged = set.tasks().stream()
                .flatMap(task -> Stream.ofNullable(answers.get(task.id())).map(answer -> Judged.of(task, answer)))
                .toList();
        writePredictions(answers.values(), out.resolveSibling(DataFiles.stem(out) + ".predictions.jsonl"));
        return Scoreboard.of(set, judged, set.tasks().size() - judged.size());
    }

    private static void inParallel(List<Task> tasks, int parallel, Consumer<Task> step) {
        Multi.createFrom()
                .iterable(tasks)
                .onItem()
                .transformToUni(task -> Uni.createFrom()
                        .item(task)
                        .invoke(step)
                        .runSubscriptionOn(Infrastructure.getDefaultWorkerPool()))
                .merge(parallel)
                .collect()
                .last()
                .await()
                .indefinitely();
    }

    private void writePredictions(Collection<Answer> answers, Path file) {
        List<String> lines = answers.stream()
                .sorted(Comparator.comparing(Answer::id))
                .flatMap(answer -> benchmark.prediction(answer).stream())
                .map(Json::write)
                .toList();
        if (!lines.isEmpty()) {
            try {
                Files.write(file, lines);
            } catch (IOException e) {
                throw UserFiles.problem(file, "cannot be written: " + e);
            }
            progress.accept("Predictions in the benchmark's own format are in " + file);
        }
    }
}
