package dev.bridle.agent;

import dev.bridle.schema.Rejected;
import dev.bridle.tool.Decision;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.jboss.logging.Logger;

/** One run of the real loop with no database and nobody watching: for evals, replays and benchmarks. */
@Singleton
public final class OfflineRunner {
    private static final Logger LOG = Logger.getLogger(OfflineRunner.class);

    private final Loops shared;

    public OfflineRunner(Loops shared) {
        this.shared = shared;
    }

    /** A runner whose runs leave no spans or metrics. */
    public OfflineRunner untraced() {
        return new OfflineRunner(new Loops(shared.compactor(), shared.secrets(), RunTelemetry.none()));
    }

    /** With nobody to ask, every {@code ask} is followed by a {@code deny}. */
    public Uni<Transcript> run(String sessionId, List<Stored> history, RunKit kit, Command.Prompt prompt) {
        return run(sessionId, history, kit, prompt, event -> List.of());
    }

    /**
     * Gives the events after the history, up to the end of one run. If the history ends with the prompt still queued
     * under its id, the run starts at the next seq; other queued messages stay queued.
     *
     * @param user the commands that follow each stored event, before the loop's next step; a bad one is ignored
     */
    public Uni<Transcript> run(
            String sessionId,
            List<Stored> history,
            RunKit kit,
            Command.Prompt prompt,
            Function<Stored, List<Command>> user) {
        return Uni.createFrom().deferred(() -> {
            ExecutorService thread = Executors.newSingleThreadExecutor(task -> new Thread(task, "bridle-offline-run"));
            return Uni.createFrom()
                    .deferred(() -> {
                        MemoryLog log =
                                new MemoryLog(sessionId, new Transcript(history, Map.of()), thread, shared.telemetry());
                        return new Performance(log, kit, user).play(prompt);
                    })
                    .runSubscriptionOn(thread)
                    .onTermination()
                    .invoke(thread::shutdown);
        });
    }

    private final class Performance {
        private final Commands commands = new Commands(shared.secrets(), Integer.MAX_VALUE);
        private final MemoryLog log;
        private final AgentLoop loop;
        private final String userName;

        Performance(MemoryLog log, RunKit kit, Function<Stored, List<Command>> user) {
            this.log = log;
            this.loop = new AgentLoop(
                    log, kit.agent().name(), () -> Uni.createFrom().item(kit), shared);
            this.userName = kit.workspace().user();
            log.watch(event -> {
                if (event instanceof Stored stored) {
                    if (stored.event() instanceof Event.RunEnd) {
                        loop.drain();
                    }
                    user.apply(stored).forEach(this::submit);
                }
            });
        }

        Uni<Transcript> play(Command.Prompt prompt) {
            submit(prompt);
            return driveToEnd().map(ended -> log.appended());
        }

        private Uni<Void> driveToEnd() {
            return loop.drive().chain(() -> {
                if (log.state().next() != Step.WAIT) {
                    return Uni.createFrom().voidItem();
                }
                log.commit(log.state().openRun().openCalls().stream()
                        .filter(call -> call.is(Decision.ASK))
                        .<Event>map(call -> call.denial("it needs approval, and there is nobody to ask"))
                        .toList());
                return driveToEnd();
            });
        }

        private void submit(Command command) {
            try {
                log.commit(commands.eventsFor(log.state(), command, userName, null));
                log.executor().execute(loop::notice);
            } catch (Rejected e) {
                LOG.debug("An offline run ignored a command", e);
            }
        }
    }
}
