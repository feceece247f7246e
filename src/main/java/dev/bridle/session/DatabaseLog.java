package dev.bridle.session;

import dev.bridle.agent.AgentEvent;
import dev.bridle.agent.Event;
import dev.bridle.agent.EventLog;
import dev.bridle.agent.LogFailure;
import dev.bridle.agent.SessionState;
import dev.bridle.agent.Step;
import dev.bridle.agent.Stored;
import dev.bridle.schema.Rejected;
import dev.bridle.store.Sql;
import io.smallrye.mutiny.Uni;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One session's log in the database, with this process's lease on it.
 *
 * <p>All of it lives on the channel's lane, and its operations take turns, so the state changes only between them. Each
 * write is conditional on the seq that the state has reached: if another process got there first, the missed events
 * are folded in and the decision is taken again. The lease is claimed with the command that makes work, and let go in
 * the same turn as the event that leaves none.
 */
final class DatabaseLog implements EventLog {

    /** The run is another process's now. */
    static final class Fenced extends RuntimeException {
        Fenced() {
            super("another node has taken this run over", null, false, false);
        }
    }

    private record Lease(long fence, long lapses) {}

    private record Written(boolean appended, Optional<Leases.Claim> claim) {}

    private final Session session;
    private final SessionState state;
    private final Channel channel;
    private final Wiring wiring;
    private final Serial serial;
    private final DeltaMerger deltas;
    private final Set<String> keptTexts = new HashSet<>();
    private @Nullable Lease lease;
    private Leases.@Nullable Claim newClaim;
    private long settledAt = -1;

    DatabaseLog(Session session, SessionState state, Channel channel, Wiring wiring) {
        this.session = session;
        this.state = state;
        this.channel = channel;
        this.wiring = wiring;
        this.serial = new Serial(channel.lane);
        this.deltas = new DeltaMerger(channel.lane, this::show);
    }

    @Override
    public String sessionId() {
        return session.id();
    }

    @Override
    public SessionState state() {
        return state;
    }

    @Override
    public Executor executor() {
        return channel.lane;
    }

    @Override
    public void emit(AgentEvent.Live event) {
        deltas.add(event);
    }

    @Override
    public Uni<Void> append(Map<String, String> texts, Function<SessionState, List<Event>> decision) {
        return serial.run(() -> appendAsOwner(texts, decision));
    }

    @Override
    public Uni<Map<String, String>> texts(List<String> hashes) {
        return read(sql -> TextRows.read(sql, sessionId(), hashes)).onFailure().transform(LogFailure::new);
    }

    @Override
    public Uni<Void> confirmOwnership() {
        return isSurelyOwned()
                ? Uni.createFrom().voidItem()
                : serial.run(this::reaffirm).onFailure().transform(LogFailure::new);
    }

    /** Appends what a command decides, and claims the session if nobody drives it. */
    Uni<Void> appendCommand(Function<SessionState, List<Event>> decision) {
        // A refusal, or nothing to do, may only mean that the state is behind.
        return serial.run(() -> Uni.createFrom()
                .deferred(() -> commitCommand(decision))
                .onFailure(
                        problem -> problem instanceof Rejected rejected && rejected.kind() != Rejected.Kind.UNAVAILABLE)
                .recoverWithItem(false)
                .chain(done -> done ? Uni.createFrom().item(true) : catchUp().chain(() -> commitCommand(decision)))
                .replaceWithVoid());
    }

    /** Takes the session if nobody drives it. */
    Uni<Void> claim() {
        return serial.run(() -> {
            long lapses = wiring.heartbeat.lapses();
            return lease != null
                    ? catchUp()
                    : write(this::claimRow).invoke(claim -> hold(claim, lapses)).chain(this::catchUp);
        });
    }

    /** Folds in what other processes have appended, if the log has reached this seq. */
    Uni<Void> refresh(long seq) {
        return serial.run(
                () -> seq > state.lastSeq() ? catchUp() : Uni.createFrom().voidItem());
    }

    /** Notes where the session stands and lets go of it; if more has happened meanwhile, folds that in instead. */
    Uni<Void> release() {
        return serial.run(
                () -> settle().chain(settled -> settled ? Uni.createFrom().voidItem() : checkLeaseAndCatchUp()));
    }

    boolean isOwned() {
        return lease != null;
    }

    boolean isSurelyOwned() {
        return lease != null && wiring.heartbeat.vouchesFor(lease.lapses());
    }

    /** Whether the session's row already says where it stands. */
    boolean isSettled() {
        return settledAt == state.lastSeq();
    }

    /** The claim that was won since this was last asked. */
    Optional<Leases.Claim> takeNewClaim() {
        Optional<Leases.Claim> claim = Optional.ofNullable(newClaim);
        newClaim = null;
        return claim;
    }

    /** Stops acting as the owner; the row keeps this node's name until someone claims it. */
    void forgetLease() {
        lease = null;
    }

    /** For a node whose watcher came in the middle of a reply. */
    void repeatText() {
        channel.textSoFar().forEach(text -> wiring.peers.tellLive(sessionId(), state.lastSeq(), text));
    }

    private Uni<Void> appendAsOwner(Map<String, String> texts, Function<SessionState, List<Event>> decision) {
        List<Event> events = decision.apply(state);
        Lease held = lease;
        if (events.isEmpty()) {
            return Uni.createFrom().voidItem();
        }
        if (held == null) {
            return Uni.createFrom().failure(new LogFailure(new Fenced()));
        }
        Map<String, String> newTexts = new HashMap<>(texts);
        newTexts.keySet().removeAll(keptTexts);
        Append append = Append.of(sessionId(), state, events, newTexts);
        deltas.flush();
        return write(sql -> append.write(sql, wiring.heartbeat.leases.now(), held.fence()))
                .call(appended -> appended ? committed(append) : checkLeaseAndCatchUp())
                .onFailure()
                .transform(LogFailure::new)
                .chain(appended -> appended ? Uni.createFrom().voidItem() : appendAsOwner(texts, decision));
    }

    private Uni<Boolean> commitCommand(Function<SessionState, List<Event>> decision) {
        List<Event> events = decision.apply(state);
        if (events.isEmpty()) {
            return Uni.createFrom().item(false);
        }
        Append append = Append.of(sessionId(), state, events, Map.of());
        boolean claims = lease == null && wiring.takesWork();
        long lapses = wiring.heartbeat.lapses();
        deltas.flush();
        return write(sql -> {
                    boolean appended = append.write(sql, wiring.heartbeat.leases.now(), null);
                    return new Written(appended, appended && claims ? claimRow(sql) : Optional.empty());
                })
                .chain(written -> {
                    hold(written.claim(), lapses);
                    return written.appended()
                            ? committed(append).replaceWith(true)
                            : catchUp().chain(() -> commitCommand(decision));
                });
    }

    private Optional<Leases.Claim> claimRow(Sql sql) throws SQLException {
        return wiring.heartbeat.leases.claim(sql, sessionId(), wiring.heartbeat.nodeId());
    }

    private void hold(Optional<Leases.Claim> claim, long lapses) {
        claim.ifPresent(won -> {
            lease = new Lease(won.fence(), lapses);
            newClaim = won;
            settledAt = -1;
        });
    }

    private Uni<Void> committed(Append append) {
        keptTexts.addAll(append.texts().keySet());
        for (Frame frame : append.frames()) {
            Stored stored = frame.stored();
            wiring.loops.telemetry().committed(sessionId(), state, stored);
            wiring.charge(session.user(), stored.event());
            state.apply(stored);
        }
        // Watchers hear of it after the row is settled, so that who sees a run end finds its session idle.
        Uni<Boolean> settled =
                status() == Session.Status.RUNNING ? Uni.createFrom().item(false) : settle();
        return settled.onFailure()
                .recoverWithItem(false)
                .invoke(() -> {
                    append.frames().forEach(channel::publish);
                    wiring.peers.tellStored(sessionId(), state.lastSeq());
                })
                .replaceWithVoid();
    }

    private Uni<Boolean> settle() {
        Lease held = lease;
        if (held == null) {
            return Uni.createFrom().item(true);
        }
        long seq = state.lastSeq();
        Session.Status status = status();
        Instant wakeAt = state.nextExpiry().orElse(null);
        boolean keeps = status == Session.Status.WAITING && wiring.keepsWaitingRuns();
        String keeper = keeps ? wiring.heartbeat.nodeId() : null;
        return write(sql -> wiring.heartbeat.leases.settle(sql, sessionId(), held.fence(), seq, status, wakeAt, keeper))
                .invoke(settled -> {
                    if (settled) {
                        settledAt = seq;
                        lease = keeps ? held : null;
                    }
                });
    }

    private Session.Status status() {
        Step step = state.next();
        return step == Step.IDLE
                ? Session.Status.IDLE
                : step == Step.WAIT ? Session.Status.WAITING : Session.Status.RUNNING;
    }

    private Uni<Void> checkLeaseAndCatchUp() {
        return reaffirm().chain(this::catchUp);
    }

    private Uni<Void> reaffirm() {
        Lease held = lease;
        if (held == null) {
            return Uni.createFrom().failure(new Fenced());
        }
        return wiring.beat().emitOn(channel.lane).chain(() -> {
            long lapses = wiring.heartbeat.lapses();
            return write(sql -> wiring.heartbeat.leases.reaffirm(sql, sessionId(), held.fence()))
                    .chain(holds -> {
                        lease = holds ? new Lease(held.fence() + 1, lapses) : null;
                        // The process may have been paused again while it asked.
                        return isSurelyOwned() ? Uni.createFrom().voidItem() : reaffirm();
                    });
        });
    }

    private Uni<Void> catchUp() {
        long after = state.lastSeq();
        return read(sql -> EventRows.page(
                        sql,
                        sessionId(),
                        after,
                        SessionRows.get(sql, sessionId()).lastSeq() - after))
                .chain(page -> {
                    for (Frame frame : page) {
                        state.apply(frame.stored());
                        channel.publish(frame);
                    }
                    return page.isEmpty() ? Uni.createFrom().voidItem() : catchUp();
                });
    }

    private void show(AgentEvent.Live event) {
        channel.publish(event, state.lastSeq());
        wiring.peers.tellLive(sessionId(), state.lastSeq(), event);
    }

    private <T> Uni<T> read(Sql.Work<T> work) {
        return wiring.database.read(work).emitOn(channel.lane);
    }

    private <T> Uni<T> write(Sql.Work<T> work) {
        return wiring.database.write(sessionId(), work).emitOn(channel.lane);
    }
}
