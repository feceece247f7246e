package dev.bridle.eval.run;

import dev.bridle.config.EvalSettings;
import dev.bridle.eval.cases.Suite;
import dev.bridle.eval.results.Attempt;
import dev.bridle.eval.results.CaseResult;
import dev.bridle.eval.results.EvalOptions;
import dev.bridle.eval.results.EvalRun;
import dev.bridle.eval.results.EvalStore;
import dev.bridle.eval.results.EvalSummary.Status;
import dev.bridle.telemetry.Metrics;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Runs a suite, several attempts at a time, and stores each case's result as soon as it has one. */
@Singleton
public final class EvalRunner {
    private static final Duration HEARTBEAT = Duration.ofSeconds(1);

    /** An eval run that is stored and checked. Its cases run when {@code finish} is subscribed to. */
    public record Begun(String evalRunId, Uni<EvalRun> finish) {}

    private record Placed(int place, Attempt attempt) {}

    private final CasePreparer preparer;
    private final Attempts attempts;
    private final EvalStore store;
    private final Metrics metrics;
    private final int parallel;

    EvalRunner(CasePreparer preparer, Attempts attempts, EvalStore store, Metrics metrics, EvalSettings settings) {
        this.preparer = preparer;
        this.attempts = attempts;
        this.store = store;
        this.metrics = metrics;
        this.parallel = settings.parallel();
    }

    /** Fails, and stores nothing, if a case names something that is not there. {@code progress} must not block. */
    public Uni<Begun> begin(Suite suite, EvalOptions options, String user, Consumer<CaseResult> progress) {
        return Uni.createFrom()
                .item(() -> preparer.prepare(suite, options, user))
                .runSubscriptionOn(Infrastructure.getDefaultWorkerPool())
                .chain(cases ->
                        store.begin(suite, options).map(id -> new Begun(id, finish(id, cases, user, progress))));
    }

    private Uni<EvalRun> finish(String id, List<PreparedCase> cases, String user, Consumer<CaseResult> progress) {
        return Uni.combine()
                .any()
                .of(runAll(id, cases, user, progress), untilCancelled(id))
                .onFailure()
                .call(() -> store.end(id, Status.INTERRUPTED))
                .chain(() -> store.end(id, Status.FINISHED))
                .chain(() -> store.get(id));
    }

    private Uni<Void> runAll(String id, List<PreparedCase> cases, String user, Consumer<CaseResult> progress) {
        Map<Integer, List<Attempt>> madeSoFar = new HashMap<>();
        List<Integer> places = IntStream.range(0, cases.size())
                .flatMap(
                        place -> IntStream.range(0, cases.get(place).attempts()).map(attempt -> place))
                .boxed()
                .toList();
        return Multi.createFrom()
                .iterable(places)
                .onItem()
                .transformToUni(
                        place -> attempts.make(cases.get(place), user).map(attempt -> new Placed(place, attempt)))
                .merge(parallel)
                .onItem()
                .transformToUniAndConcatenate(made -> {
                    PreparedCase prepared = cases.get(made.place());
                    List<Attempt> ofCase = madeSoFar.computeIfAbsent(made.place(), place -> new ArrayList<>());
                    ofCase.add(made.attempt());
                    if (ofCase.size() < prepared.attempts()) {
                        return Uni.createFrom().voidItem();
                    }
                    madeSoFar.remove(made.place());
                    CaseResult result = CaseResult.of(prepared.evalCase(), ofCase);
                    metrics.evalCaseJudged(result.category().wireName(), result.passed());
                    return store.add(id, made.place(), result).invoke(() -> progress.accept(result));
                })
                .onItem()
                .ignoreAsUni();
    }

    /** The cancel is read from the store, so that any node can take it. */
    private Uni<Void> untilCancelled(String id) {
        return Multi.createFrom()
                .ticks()
                .startingAfter(HEARTBEAT)
                .every(HEARTBEAT)
                .onOverflow()
                .drop()
                .onItem()
                .transformToUniAndConcatenate(
                        tick -> store.touch(id).onFailure().recoverWithItem(true))
                .filter(running -> !running)
                .toUni()
                .replaceWithVoid();
    }
}
