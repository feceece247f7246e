package dev.bridle.tool.internal.command;

import dev.bridle.config.internal.BuiltinToolSettings;
import dev.bridle.schema.Rejected;
import dev.bridle.telemetry.Secrets;
import dev.bridle.tool.Timeouts;
import dev.bridle.tool.ToolContext;
import dev.bridle.tool.ToolResult;
import dev.bridle.tool.internal.ExitCodes;
import dev.bridle.tool.sandbox.Sandbox;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Runs commands, and holds what outlasts a call: those in the background, and long output. All of it is in this process. */
@Singleton
public final class Jobs {
    private static final int RUNNING_IN_SESSION = 4;
    private static final int RUNNING_FOR_USER = 16;
    private static final int RUNNING = 64;
    private static final int ENDED_FOR_USER = 16;
    private static final int ENDED = 64;

    /** Long enough to tell the model of a command that fails at once. */
    private static final Duration FIRST_OUTPUT = Duration.ofSeconds(2);

    private final Sandbox sandbox;
    private final Secrets secrets;
    private final Timeouts timeouts;
    private final Duration lifetime;
    private final SessionNetworks networks;

    /** The oldest first. */
    private final List<Job> kept = new ArrayList<>();

    @Inject
    Jobs(Sandbox sandbox, Secrets secrets, Timeouts timeouts, BuiltinToolSettings settings) {
        this(sandbox, secrets, timeouts, settings.backgroundTimeout());
    }

    public Jobs(Sandbox sandbox, Secrets secrets, Timeouts timeouts, Duration lifetime) {
        this.sandbox = sandbox;
        this.secrets = secrets;
        this.timeouts = timeouts;
        this.lifetime = lifetime;
        this.networks = new SessionNetworks(sandbox);
    }

    /** Runs a command to its end. A timeout is an error that keeps the output so far. */
    public Uni<ToolResult> run(String line, Map<String, String> variables, ToolContext context, Duration timeout) {
        Job job = new Job(context, secrets);
        Uni<ToolResult> run = start(job, line, variables, context)
                .map(status -> finish(job, exited(status), ExitCodes.line(status), false));
        String timedOut = timedOut(timeout);
        return timeouts.within(timeout, run, () -> finish(job, timedOut, "[command " + timedOut + "]", true))
                .onCancellation()
                .invoke(job::discard);
    }

    /** Starts a command, and gives its first output. A cancel before that stops it. It blocks. */
    public Uni<ToolResult> runInBackground(String line, Map<String, String> variables, ToolContext context) {
        Job job = new Job(context, secrets);
        admit(job);
        boolean reachable = networks.share(job);
        Cancellable running = timeouts.within(
                        lifetime, start(job, line, variables, context).map(Jobs::exited), () -> timedOut(lifetime))
                .subscribe()
                .with(job::end, failure -> job.end("could not start: " + failure.getMessage()));
        job.ended().subscribe().with(ended -> {
            running.cancel();
            trim(job.user());
        });
        String advice = "\n[bash_output reads or stops it."
                + (reachable ? "]" : " On this machine, other commands cannot reach its ports.]");
        return await(job, FIRST_OUTPUT)
                .invoke(job::unwatch)
                .map(waited -> ToolResult.of(job.page(null) + (job.isRunning() ? advice : "")))
                .onCancellation()
                .invoke(() -> job.end("was stopped"));
    }

    /** Waits until the command ends or the time is up. */
    Uni<Void> await(Job job, Duration patience) {
        return patience.isZero()
                ? Uni.createFrom().voidItem()
                : timeouts.within(patience, job.ended().replaceWith(true), () -> false)
                        .replaceWithVoid();
    }

    synchronized Job find(String sessionId, String id) {
        List<Job> own =
                kept.stream().filter(job -> job.sessionId().equals(sessionId)).toList();
        return own.stream()
                .filter(job -> job.id().equals(id.strip()))
                .findFirst()
                .orElseThrow(() -> Rejected.badInput("There is no command " + id
                        + " in this session. Commands end when Bridle restarts, a fork has none,"
                        + " and old output is dropped."
                        + (own.isEmpty() ? "" : " There are: " + ids(own))));
    }

    public void endSession(String sessionId) {
        drop(job -> job.sessionId().equals(sessionId));
    }

    public void endUser(String user) {
        drop(job -> job.user().equals(user));
    }

    @PreDestroy
    void endAll() {
        drop(job -> true);
    }

    private Uni<Integer> start(Job job, String line, Map<String, String> variables, ToolContext context) {
        return Uni.createFrom()
                .<Integer>deferred(
                        () -> sandbox.run(line, context.workspace().root(), variables, job, networks.enter(job)))
                .onTermination()
                .invoke(() -> networks.leave(job));
    }

    private ToolResult finish(Job job, String ending, String status, boolean isError) {
        job.end(ending);
        ToolResult result = job.result(status, isError);
        if (job.isLong()) {
            synchronized (this) {
                kept.add(job);
                trim(job.user());
            }
        }
        return result;
    }

    private synchronized void admit(Job job) {
        List<Job> running = kept.stream().filter(Job::isRunning).toList();
        List<Job> own = running.stream()
                .filter(other -> other.sessionId().equals(job.sessionId()))
                .toList();
        if (own.size() >= RUNNING_IN_SESSION) {
            throw Rejected.badInput("A session may have " + RUNNING_IN_SESSION
                    + " commands in the background. Stop one with bash_output: " + ids(own));
        }
        long ofUser = running.stream()
                .filter(other -> other.user().equals(job.user()))
                .count();
        if (running.size() >= RUNNING || ofUser >= RUNNING_FOR_USER) {
            throw Rejected.badInput("Too many commands of other sessions are running in the background.");
        }
        kept.add(job);
    }

    /** Drops the oldest output: first the user's own, so that one user does not push out all the others'. */
    private synchronized void trim(String user) {
        trim(job -> job.user().equals(user), ENDED_FOR_USER);
        trim(job -> true, ENDED);
    }

    private void trim(Predicate<Job> among, int limit) {
        List<Job> ended =
                kept.stream().filter(among).filter(job -> !job.isRunning()).toList();
        List<Job> surplus = ended.subList(0, Math.max(0, ended.size() - limit));
        kept.removeAll(surplus);
        surplus.forEach(Job::discard);
    }

    private void drop(Predicate<Job> which) {
        List<Job> dropped;
        synchronized (this) {
            dropped = kept.stream().filter(which).toList();
            kept.removeAll(dropped);
        }
        for (Job job : dropped) {
            job.end("was stopped");
            job.discard();
        }
    }

    private static String ids(List<Job> jobs) {
        return jobs.stream().map(Job::id).collect(Collectors.joining(", "));
    }

    private static String exited(int status) {
        return "exited with code " + status;
    }

    private static String timedOut(Duration after) {
        return "timed out after " + (after.toMillis() + 999) / 1000 + " s, and was stopped";
    }
}
