package dev.bridle.eval.run;

import dev.bridle.agent.Command;
import dev.bridle.agent.Commands;
import dev.bridle.agent.OfflineRunner;
import dev.bridle.agent.Outfitter;
import dev.bridle.agent.SessionState;
import dev.bridle.agent.Stored;
import dev.bridle.agent.Transcript;
import dev.bridle.agent.internal.ClientInput;
import dev.bridle.config.EvalSettings;
import dev.bridle.context.memory.Memories;
import dev.bridle.eval.cases.EvalCase;
import dev.bridle.eval.internal.ClientTool;
import dev.bridle.eval.judge.Miss;
import dev.bridle.eval.report.RunFacts;
import dev.bridle.eval.results.Attempt;
import dev.bridle.model.ModelAdapter;
import dev.bridle.schema.Ids;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.ToolSpec;
import dev.bridle.session.Archives;
import dev.bridle.session.NewSession;
import dev.bridle.session.internal.files.RecordedFiles;
import dev.bridle.telemetry.Secrets;
import dev.bridle.tool.Timeouts;
import dev.bridle.tool.Workspace;
import dev.bridle.tool.internal.command.Jobs;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.inject.Singleton;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Runs a case once through the real loop, in a folder and as a user that exist for this attempt alone. */
@Singleton
final class Attempts {
    private static final String RECORDED_REPLIES = "This case played recorded replies, which react to no prompt or"
            + " instruction. To try a change of those, run it with a model.";
    private static final String ASKED_THE_MODEL =
            "The recorded replies fail, but the prompt has changed since they were given, so the model was asked.";
    /** How long a late attempt has to end its run and store it. */
    private static final Duration GRACE = Duration.ofSeconds(10);

    private final Outfitter outfitter;
    private final OfflineRunner runner;
    private final Memories memories;
    private final Archives archives;
    private final Grader grader;
    private final Jobs jobs;
    private final Timeouts timeouts;
    private final Duration timeout;
    private final Commands commands;
    private final RecordedFiles files;

    Attempts(
            Outfitter outfitter,
            OfflineRunner runner,
            Memories memories,
            Archives archives,
            Grader grader,
            Jobs jobs,
            Timeouts timeouts,
            EvalSettings settings,
            Secrets secrets,
            RecordedFiles files) {
        this.outfitter = outfitter;
        this.runner = runner;
        this.memories = memories;
        this.archives = archives;
        this.grader = grader;
        this.jobs = jobs;
        this.timeouts = timeouts;
        this.timeout = settings.timeout();
        this.commands = new Commands(secrets, 0);
        this.files = files;
    }

    /** Whatever goes wrong fails the attempt, and not the result. The run is kept as a session of {@code owner}. */
    Uni<Attempt> make(PreparedCase prepared, String owner) {
        return once(prepared, owner).chain(attempt -> {
            boolean repliesAreToBlame = prepared.scripted()
                    && prepared.evalCase().regressionOf() != null
                    && !attempt.passed()
                    && attempt.failures().stream().allMatch(miss -> miss.type().isInReplies());
            if (!repliesAreToBlame) {
                return Uni.createFrom().item(attempt);
            }
            PreparedCase live = prepared.live();
            return live == null
                            || Objects.equals(
                                    prepared.evalCase().recordedWith(),
                                    attempt.versions().get("promptVersion"))
                    ? Uni.createFrom().item(attempt.withWarning(RECORDED_REPLIES))
                    : once(live, owner).map(second -> second.withWarning(ASKED_THE_MODEL));
        });
    }

    private Uni<Attempt> once(PreparedCase prepared, String owner) {
        CompletableFuture<Boolean> late = new CompletableFuture<>();
        return Uni.createFrom().deferred(() -> {
            WorkspaceCopy copy = new WorkspaceCopy();
            String user = Ids.random("eval");
            String sessionId = Ids.random("ses");
            AtomicBoolean stored = new AtomicBoolean();
            Uni<Attempt> attempt = onWorker(() -> new CaseSession(
                            sessionId,
                            prepared,
                            new Workspace(user, copy.fill(workspaceOf(prepared)), prepared.notes()),
                            late))
                    .chain(session -> session.play().chain(() -> session.judge(owner)))
                    .invoke(() -> stored.set(true));
            Uni<Attempt> overdue = timeouts.within(timeout, Uni.createFrom().nothing(), () -> late.complete(true))
                    .chain(() ->
                            timeouts.within(GRACE, Uni.createFrom().nothing(), () -> Attempt.withoutRun(timedOut())));
            return Uni.combine()
                    .any()
                    .of(attempt, overdue)
                    .onFailure()
                    .recoverWithItem(problem ->
                            Attempt.withoutRun(Miss.Type.RUN_ERROR.miss("a run", String.valueOf(problem.getMessage()))))
                    .eventually(() -> onWorker(() -> copy)
                            .invoke(() -> jobs.endUser(user))
                            .invoke(WorkspaceCopy::delete)
                            .invoke(() -> files.release(sessionId, stored.get()))
                            .chain(() -> memories.forgetAll(user)));
        });
    }

    /** The folder of a saved run may go at any time, and the suite's other cases must outlive it. */
    private static Listing workspaceOf(PreparedCase prepared) {
        Path root = prepared.workspace().root();
        if (prepared.evalCase().workspace() != null && !Files.isDirectory(root)) {
            throw Rejected.badInput("the workspace " + root + " is not a folder; give the case a fixture");
        }
        return prepared.workspace();
    }

    private Miss timedOut() {
        return Miss.Type.TIMEOUT.miss("an end within " + timeout.toSeconds() + " s (bridle.evals.timeout)", "none");
    }

    private static <T> Uni<T> onWorker(Supplier<T> work) {
        return Uni.createFrom().<T>item(work).runSubscriptionOn(Infrastructure.getDefaultWorkerPool());
    }

    /** One session: the earlier prompts, then the task. */
    private final class CaseSession {
        private final String sessionId;
        private final List<Stored> events = new ArrayList<>();
        private final Map<String, String> texts = new HashMap<>();
        private final PreparedCase prepared;
        private final EvalCase evalCase;
        private final Workspace workspace;
        private final ModelAdapter model;
        private final CaseClient client;
        private final Command.Configure opening;
        private final CompletableFuture<Boolean> late;
        private List<ToolSpec> offered = List.of();

        CaseSession(String sessionId, PreparedCase prepared, Workspace workspace, CompletableFuture<Boolean> late) {
            this.sessionId = sessionId;
            this.prepared = prepared;
            this.evalCase = prepared.evalCase();
            this.workspace = workspace;
            this.model = prepared.model().get();
            this.client = new CaseClient(evalCase);
            this.opening = evalCase.opening();
            this.late = late;
            SessionState empty = new SessionState();
            events.addAll(empty.place(commands.eventsFor(empty, opening, workspace.user(), null)));
        }

        Uni<?> play() {
            Uni<?> steps = Uni.createFrom().voidItem();
            for (String note : evalCase.memory()) {
                steps = steps.chain(() -> memories.remember(workspace.user(), note));
            }
            for (String prompt : evalCase.earlier()) {
                steps = steps.chain(() -> ask(Command.Prompt.of(prompt)));
            }
            return steps.chain(() -> ask(new Command.Prompt(evalCase.task(), null, null, evalCase.outputSchema())));
        }

        Uni<Attempt> judge(String owner) {
            RunFacts run = RunFacts.of(events);
            return archives.keep(
                            sessionId,
                            owner,
                            new NewSession(prepared.agent(), null, null, "Eval: " + evalCase.id(), workspace.root()),
                            new Transcript(events, texts))
                    .chain(() -> missesInTime(run))
                    .map(misses -> Attempt.of(
                            sessionId, run, misses, Grader.warnings(prepared, offered), prepared.versions()));
        }

        private Uni<List<Miss>> missesInTime(RunFacts run) {
            Uni<List<Miss>> tooLate =
                    Uni.createFrom().completionStage(late.copy()).map(any -> List.of(timedOut()));
            return late.isDone()
                    ? tooLate
                    : Uni.combine().any().of(grader.misses(prepared, run, workspace.root()), tooLate);
        }

        /** The run that was stopped stays the last, since it is the one to look at. */
        private Uni<?> ask(Command.Prompt prompt) {
            if (late.isDone() && !texts.isEmpty()) {
                return Uni.createFrom().voidItem();
            }
            return outfitter
                    .prepareWith(sessionId, prepared.agent(), model, null, workspace)
                    .map(kit -> files.attach(kit, sessionId))
                    .invoke(kit -> {
                        ClientInput.checkNames(opening.options(), kit.toolbox());
                        offered = Stream.concat(
                                        kit.toolbox().specs().stream(),
                                        evalCase.tools().stream().map(ClientTool::spec))
                                .toList();
                    })
                    .chain(kit ->
                            runner.cancelledBy(late).run(sessionId, List.copyOf(events), kit, prompt, client::answer))
                    .invoke(transcript -> {
                        events.addAll(transcript.events());
                        texts.putAll(transcript.texts());
                    });
        }
    }
}
