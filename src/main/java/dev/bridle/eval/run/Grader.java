package dev.bridle.eval.run;

import dev.bridle.eval.cases.Expected;
import dev.bridle.eval.judge.Judge;
import dev.bridle.eval.judge.Miss;
import dev.bridle.eval.judge.ModelJudge;
import dev.bridle.eval.report.RunFacts;
import dev.bridle.schema.ToolSpec;
import dev.bridle.telemetry.Secrets;
import dev.bridle.tool.sandbox.Sandbox;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Judges a finished attempt: by its events, then by its check command, then by a model. */
@Singleton
final class Grader {
    private static final int OUTPUT_TAIL = 900;

    private final Provider<Sandbox> sandbox;
    private final Secrets secrets;

    Grader(Provider<Sandbox> sandbox, Secrets secrets) {
        this.sandbox = sandbox;
        this.secrets = secrets;
    }

    /** A model is paid to judge only a run that has passed all else. */
    Uni<List<Miss>> misses(PreparedCase prepared, RunFacts run, Path workspace) {
        Expected expected = prepared.evalCase().expected();
        Uni<List<Miss>> checked =
                expected.check() == null ? Uni.createFrom().item(List.of()) : check(expected.check(), run, workspace);
        return checked.map(misses -> Stream.concat(Judge.misses(prepared.evalCase(), run).stream(), misses.stream())
                        .toList())
                .chain(misses -> misses.isEmpty() && prepared.judge() != null && expected.judge() != null
                        ? ModelJudge.misses(prepared.judge(), expected.judge(), run)
                        : Uni.createFrom().item(misses));
    }

    /** A misspelt name in a list of what must not happen would pass for ever, unnoticed. */
    static List<String> warnings(PreparedCase prepared, List<ToolSpec> offered) {
        Expected expected = prepared.evalCase().expected();
        Stream<String> unknown = Stream.of(
                        expected.forbiddenToolCalls(),
                        expected.blockedToolCalls(),
                        expected.requiredToolCalls(),
                        List.copyOf(expected.toolArguments().keySet()),
                        prepared.evalCase().approve())
                .flatMap(List::stream)
                .filter(name -> offered.stream().noneMatch(tool -> tool.name().equalsIgnoreCase(name)))
                .distinct()
                .map(name -> "The agent has no tool '" + name + "'.");
        return Stream.concat(prepared.warnings().stream(), unknown).toList();
    }

    private Uni<List<Miss>> check(String line, RunFacts run, Path workspace) {
        String expectation = line + " to succeed";
        Optional<String> refusal = sandbox.get().refusal();
        if (refusal.isPresent()) {
            return Uni.createFrom().item(List.of(Miss.Type.CHECK.miss(expectation, refusal.get())));
        }
        StringBuilder tail = new StringBuilder();
        Secrets.Stream masked = secrets.stream();
        return sandbox.get()
                .run(line, workspace, Map.of("BRIDLE_ANSWER", run.answer().replace("\0", "")), output -> {
                    tail.append(masked.push(output.toString()));
                    tail.delete(0, Math.max(0, tail.length() - OUTPUT_TAIL));
                })
                .map(status -> status == 0
                        ? List.of()
                        : List.of(Miss.Type.CHECK.miss(
                                expectation, ("exit code " + status + "\n" + tail + masked.flush()).strip())));
    }
}
