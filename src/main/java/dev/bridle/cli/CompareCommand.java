package dev.bridle.cli;

import dev.bridle.eval.results.Comparison;
import dev.bridle.eval.results.EvalStore;
import dev.bridle.eval.results.EvalSummary;
import dev.bridle.eval.results.ResultsMarkdown;
import dev.bridle.schema.Json;
import dev.bridle.schema.Rejected;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "compare",
        description = "Compare two eval runs: what newly fails, and what changed. It fails if a case newly fails.")
final class CompareCommand implements Callable<Integer> {

    @Parameters(
            arity = "0..2",
            paramLabel = "EVAL_RUN",
            description =
                    "The ids of the base and the head. With one, the head is its suite's newest run; with none, the newest run is held against the one before it.")
    List<String> ids = new ArrayList<>();

    @Option(names = "--json", description = "Print JSON in place of Markdown.")
    boolean json;

    private final EvalStore store;

    CompareCommand(EvalStore store) {
        this.store = store;
    }

    @Override
    public Integer call() {
        List<String> pair = ids.size() == 2 ? ids : newestPair();
        Comparison comparison = store.compare(pair.get(0), pair.get(1)).await().indefinitely();
        System.out.print(json ? Json.write(comparison) + "\n" : ResultsMarkdown.of(comparison));
        return comparison.newlyFailing().isEmpty() ? 0 : 1;
    }

    private List<String> newestPair() {
        String suite = ids.isEmpty()
                ? store.list(null, 1).await().indefinitely().stream()
                        .findFirst()
                        .orElseThrow(() -> Rejected.notFound("eval run"))
                        .suite()
                : store.get(ids.get(0)).await().indefinitely().summary().suite();
        List<String> newest = store.list(suite, 2).await().indefinitely().stream()
                .map(EvalSummary::evalRunId)
                .toList();
        if (newest.size() < 2) {
            throw Rejected.notFound("second eval run of " + suite);
        }
        return List.of(ids.isEmpty() ? newest.get(1) : ids.get(0), newest.get(0));
    }
}
