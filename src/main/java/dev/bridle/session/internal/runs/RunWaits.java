package dev.bridle.session.internal.runs;

import dev.bridle.agent.AgentEvent;
import dev.bridle.agent.Event;
import dev.bridle.agent.Stored;
import dev.bridle.schema.Rejected;
import dev.bridle.session.Caller;
import dev.bridle.session.Frame;
import dev.bridle.session.RunSummary;
import dev.bridle.session.Runs;
import dev.bridle.session.internal.concurrent.Ticks;
import dev.bridle.session.internal.driver.NodeContext;
import dev.bridle.session.internal.watch.Channels;
import dev.bridle.tool.Decision;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;

/** Long polling: answers when a run ends or waits for someone, and holds no thread meanwhile. */
@Singleton
public final class RunWaits {
    /** For what no event of the session tells: a sub-agent's ask, or a status that another node notes after the event. */
    private static final Duration POLL_INTERVAL = Duration.ofSeconds(1);

    /** How long a queued message may take to begin its run, if the caller's own wait is shorter. */
    private static final Duration TO_BEGIN = Duration.ofSeconds(30);

    private final NodeContext context;
    private final Channels channels;
    private final Runs runs;

    RunWaits(NodeContext context, Channels channels, Runs runs) {
        this.context = context;
        this.channels = channels;
        this.runs = runs;
    }

    /** Gives the run as it stands when the time is up. */
    public Uni<RunSummary> ofRun(Caller caller, String runId, Duration timeout) {
        Uni<RunSummary> now = runs.get(caller, runId);
        return now.chain(run -> isAtRest(run) || timeout.isZero()
                ? Uni.createFrom().item(run)
                : firstResult(
                                run.sessionId(),
                                now.map(later -> Optional.of(later).filter(RunWaits::isAtRest)))
                        .ifNoItem()
                        .after(timeout)
                        .recoverWithUni(now));
    }

    /** As {@link #ofRun}, for the run that a queued message begins. Even a timeout of zero waits for that beginning. */
    public Uni<RunSummary> ofMessage(Caller caller, String sessionId, String messageId, Duration timeout) {
        Uni<Optional<RunSummary>> now = runs.begunBy(caller, sessionId, messageId);
        Uni<RunSummary> begun = firstResult(sessionId, now)
                .ifNoItem()
                .after(timeout.compareTo(TO_BEGIN) < 0 ? TO_BEGIN.minus(timeout) : POLL_INTERVAL)
                .failWith(() -> new Rejected(
                        Rejected.Kind.CONFLICT,
                        "RUN_NOT_STARTED",
                        "The message " + messageId + " has begun no run: it is queued behind another, or was withdrawn."
                                + " Send the same 'id' and 'sessionId' again to go on waiting."));
        return timeout.isZero()
                ? begun
                : firstResult(sessionId, now.map(run -> run.filter(RunWaits::isAtRest)))
                        .ifNoItem()
                        .after(timeout)
                        .recoverWithUni(begun);
    }

    private Uni<RunSummary> firstResult(String sessionId, Uni<Optional<RunSummary>> read) {
        Multi<Boolean> events = channels.watch(sessionId, Long.MAX_VALUE, context.newReader())
                .filter(RunWaits::mayChangeStatus)
                .map(frame -> true);
        Multi<Boolean> ticks = Ticks.every(POLL_INTERVAL).map(tick -> true);
        return Multi.createBy()
                .merging()
                .streams(events, ticks)
                .onOverflow()
                .dropPreviousItems()
                .onItem()
                .transformToUniAndConcatenate(signal -> read)
                .filter(Optional::isPresent)
                .map(Optional::orElseThrow)
                .toUni();
    }

    private static boolean mayChangeStatus(Frame frame) {
        if (!(frame.event() instanceof Stored stored)) {
            return frame.event() instanceof AgentEvent.Ready;
        }
        Event event = stored.event();
        return event instanceof Event.RunStart
                || event instanceof Event.RunEnd
                || event instanceof Event.ToolWaiting
                || (event instanceof Event.PermissionDecision decision && decision.decision() == Decision.ASK);
    }

    private static boolean isAtRest(RunSummary run) {
        return run.status() != RunSummary.Status.RUNNING;
    }
}
