package dev.bridle.eval.run;

import dev.bridle.eval.cases.SuiteFolder;
import dev.bridle.eval.results.EvalOptions;
import dev.bridle.schema.Rejected;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.inject.Singleton;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jboss.logging.Logger;

/** Runs the server's suites, one at a time on each node. A run does not depend on the request that started it. */
@Singleton
public final class BackgroundEvals {
    private static final Logger LOG = Logger.getLogger(BackgroundEvals.class);

    private final SuiteFolder folder;
    private final EvalRunner runner;
    private final AtomicBoolean busy = new AtomicBoolean();

    BackgroundEvals(SuiteFolder folder, EvalRunner runner) {
        this.folder = folder;
        this.runner = runner;
    }

    /** Gives the eval run's id, once the suite has been read and checked. */
    public Uni<String> start(String suiteName, EvalOptions options, String user) {
        if (!busy.compareAndSet(false, true)) {
            throw new Rejected(
                    Rejected.Kind.OVER_LIMIT, "EVAL_RUNNING", "Another eval is running; wait for it or cancel it.");
        }
        CompletableFuture<String> id = new CompletableFuture<>();
        Uni.createFrom()
                .item(() -> folder.read(suiteName))
                .runSubscriptionOn(Infrastructure.getDefaultWorkerPool())
                .chain(suite -> runner.begin(suite, options, user, result -> {}))
                .invoke(begun -> id.complete(begun.evalRunId()))
                .chain(EvalRunner.Begun::finish)
                .eventually(() -> busy.set(false))
                .subscribe()
                .with(finished -> {}, problem -> {
                    if (!id.completeExceptionally(problem)) {
                        LOG.warnf("The eval of %s stopped: %s", suiteName, problem.getMessage());
                    }
                });
        return Uni.createFrom().completionStage(id.copy());
    }
}
