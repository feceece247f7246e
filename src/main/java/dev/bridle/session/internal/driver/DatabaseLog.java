package dev.bridle.session.internal.driver;

import dev.bridle.agent.AgentEvent;
import dev.bridle.agent.Event;
import dev.bridle.agent.EventLog;
import dev.bridle.agent.LogFailure;
import dev.bridle.agent.SessionState;
import dev.bridle.agent.Step;
import dev.bridle.agent.Stored;
import dev.bridle.schema.Rejected;
import dev.bridle.session.Frame;
import dev.bridle.session.Session;
import dev.bridle.session.internal.cluster.Leases;
import dev.bridle.session.internal.concurrent.OperationQueue;
import dev.bridle.session.internal.content.Footprint;
import dev.bridle.session.internal.tables.EventBatch;
import dev.bridle.session.internal.tables.EventRows;
import dev.bridle.session.internal.tables.NewerEvent;
import dev.bridle.session.internal.tables.PackedEvent;
import dev.bridle.session.internal.tables.Projection;
import dev.bridle.session.internal.tables.SessionRows;
import dev.bridle.session.internal.tables.TextRows;
import dev.bridle.session.internal.tables.WaitingCalls;
import dev.bridle.session.internal.watch.Channel;
import dev.bridle.session.internal.watch.DeltaMerger;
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
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One session's log in the database, with this process's lease on it.
 *
 * <p>All of it lives on the channel's event loop, and its operations take turns, so the state changes only between them. Each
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

    /** How far a running session's time of change may lag. It is well within what {@link Sweep} allows for. */
    private static final long TOUCH_MILLIS = 1_000;

    private record Lease(long fence, long lapses) {}

    private record Written(boolean appended, Optional<Leases.Claim> claim) {}

    private final Session session;
    private final SessionState state;
    private final Footprint footprint;
    private final Channel channel;
    private final NodeContext context;
    private final OperationQueue operations;
    private final DeltaMerger deltas;
    private final Set<String> keptTexts = new HashSet<>();
    private @Nullable Lease lease;
    private Leases.@Nullable Claim newClaim;
    private long settledAt = -1;

    /** When a commit last marked the session's row as running; 0 if the row may say otherwise. */
    private long touchedAt;

    DatabaseLog(Session session, SessionState state, Footprint footprint, Channel channel, NodeContext context) {
        this.session = session;
        this.state = state;
        this.footprint = footprint;
        this.channel = channel;
        this.context = context;
        this.operations = new OperationQueue(channel.eventLoop);
        this.deltas = new DeltaMerger(channel.eventLoop, this::show);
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
        return channel.eventLoop;
    }

    @Override
    public void emit(AgentEvent.Live event) {
        deltas.add(event);
    }

    @Override
    public Uni<Void> append(Map<String, String> texts, Function<SessionState, List<Event>> decision) {
        return operations.run(() -> appendAsOwner(texts, decision));
    }

    @Override
    public Uni<Map<String, String>> texts(List<String> hashes) {
        return read(sql -> TextRows.read(sql, sessionId(), hashes)).onFailure().transform(LogFailure::new);
    }

    @Override
    public Uni<Void> confirmOwnership() {
        return isSurelyOwned()
                ? Uni.createFrom().voidItem()
                : operations.run(this::reaffirm).onFailure().transform(LogFailure::new);
    }

    /** Appends what a command decides, and claims the session if nobody drives it. */
    Uni<Void> appendCommand(Function<SessionState, List<Event>> decision) {
        // A refusal, or nothing to do, may only mean that the state is behind.
        return operations.run(() -> Uni.createFrom()
                .deferred(() -> commitCommand(decision))
                .onFailure(
                        problem -> problem instanceof Rejected rejected && rejected.kind() != Rejected.Kind.UNAVAILABLE)
                .recoverWithItem(false)
                .chain(done -> done ? Uni.createFrom().item(true) : catchUp().chain(() -> commitCommand(decision)))
                .onTermination()
                .invoke(footprint::settle)
                .replaceWithVoid());
    }

    /** Takes the session if nobody drives it. */
    Uni<Void> claim() {
        return operations.run(() -> {
            long lapses = context.heartbeat.lapses();
            return lease != null
                    ? catchUp()
                    : write(this::claimRow)
                            .map(Supplier::get)
                            .invoke(claim -> hold(claim, lapses))
                            .chain(this::catchUp);
        });
    }

    /** Folds in what other processes have appended, if the log has reached this seq. */
    Uni<Void> refresh(long seq) {
        return operations.run(
                () -> seq > state.lastSeq() ? catchUp() : Uni.createFrom().voidItem());
    }

    /** Notes where the session stands and lets go of it; if more has happened meanwhile, folds that in instead. */
    Uni<Void> release() {
        return operations.run(
                () -> settle().chain(settled -> settled ? Uni.createFrom().voidItem() : checkLeaseAndCatchUp()));
    }

    boolean isOwned() {
        return lease != null;
    }

    boolean isSurelyOwned() {
        return lease != null && context.heartbeat.vouchesFor(lease.lapses());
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
        channel.textSoFar().forEach(text -> context.peers.tellLive(sessionId(), state.lastSeq(), text));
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
        deltas.flush();
        return batchOf(events, newTexts)
                .chain(batch -> commit(batch, held.fence(), false)
                        .map(Written::appended)
                        .call(appended -> appended ? committed(batch) : checkLeaseAndCatchUp()))
                .onFailure()
                .transform(LogFailure::new)
                .chain(appended -> appended ? Uni.createFrom().voidItem() : appendAsOwner(texts, decision));
    }

    private Uni<Boolean> commitCommand(Function<SessionState, List<Event>> decision) {
        List<Event> events = decision.apply(state);
        if (events.isEmpty()) {
            return Uni.createFrom().item(false);
        }
        footprint.admit(events);
        return batchOf(events, Map.of()).chain(batch -> commitCommand(batch, decision));
    }

    private Uni<EventBatch> batchOf(List<Event> events, Map<String, String> texts) {
        return context.contents
                .pack(sessionId(), state.place(events), channel.eventLoop)
                .map(frames -> EventBatch.of(sessionId(), state, frames, texts));
    }

    private Uni<Boolean> commitCommand(EventBatch batch, Function<SessionState, List<Event>> decision) {
        boolean claims = lease == null && context.takesWork();
        long lapses = context.heartbeat.lapses();
        deltas.flush();
        return commit(batch, null, claims).chain(written -> {
            hold(written.claim(), lapses);
            return written.appended()
                    ? committed(batch).replaceWith(true)
                    : catchUp().chain(() -> commitCommand(decision));
        });
    }

    /** One round trip carries the events, their projections, the claim and the notice to other nodes. */
    private Uni<Written> commit(EventBatch batch, @Nullable Long fence, boolean claims) {
        Sql.Work<Supplier<Optional<Leases.Claim>>> alongside = sql -> {
            for (Projection projection : context.projections) {
                for (Frame frame : batch.frames()) {
                    projection.write(sql, session, frame.stored());
                }
            }
            if (!batch.endsRun()) {
                context.peers.tellStored(sql, sessionId(), batch.lastSeq());
            }
            return claims ? claimRow(sql) : Optional::empty;
        };
        BooleanSupplier touches = touches(batch, fence);
        Sql.Work<Supplier<Written>> append = sql -> {
            String now = touches.getAsBoolean() ? context.heartbeat.leases.now() : null;
            var result = batch.write(sql, now, fence, alongside);
            return () -> new Written(result.get().isPresent(), result.get().flatMap(Supplier::get));
        };
        // If the lost commit took effect, the second append changes nothing. The sweep finds a claim that it had won.
        Sql.Work<Supplier<Written>> repeat = sql -> {
            Supplier<Written> second = append.run(sql);
            boolean stored = batch.isStored(sql, fence);
            return () -> new Written(stored, second.get().claim());
        };
        return context.database
                .writeOrRepeat(sessionId(), append, repeat)
                .emitOn(channel.eventLoop)
                .map(Supplier::get);
    }

    /**
     * Whether the commit must mark the session as running and changed. In a quick run, most need not. The writer asks
     * again, since the commit may have waited long for its turn.
     */
    private BooleanSupplier touches(EventBatch batch, @Nullable Long fence) {
        long last = fence == null || batch.endsRun() ? 0 : touchedAt;
        BooleanSupplier touches = () -> Math.abs(context.clock.millis() - last) >= TOUCH_MILLIS;
        if (touches.getAsBoolean()) {
            touchedAt = context.clock.millis();
        }
        return touches;
    }

    private Supplier<Optional<Leases.Claim>> claimRow(Sql sql) throws SQLException {
        return context.heartbeat.leases.claim(sql, sessionId(), context.heartbeat.nodeId());
    }

    private void hold(Optional<Leases.Claim> claim, long lapses) {
        claim.ifPresent(won -> {
            lease = new Lease(won.fence(), lapses);
            newClaim = won;
            settledAt = -1;
            touchedAt = 0;
        });
    }

    private Uni<Void> committed(EventBatch batch) {
        keptTexts.addAll(batch.texts().keySet());
        for (Frame frame : batch.frames()) {
            Stored stored = frame.stored();
            context.loops.telemetry().committed(sessionId(), session.user(), state, stored);
            context.charge(session.user(), stored.event());
            footprint.add(PackedEvent.charsOf(frame));
            state.apply(stored);
        }
        footprint.settle();
        // Watchers hear of it after the row is settled, so that who sees a run end finds its session idle.
        Uni<Boolean> settled =
                status() == Session.Status.RUNNING ? Uni.createFrom().item(false) : settle();
        return settled.onFailure()
                .recoverWithItem(false)
                .invoke(() -> {
                    batch.frames().forEach(channel::publish);
                    context.projections.forEach(projection ->
                            batch.frames().forEach(frame -> projection.committed(session, frame.stored())));
                    if (batch.endsRun() && !isSettled()) {
                        context.peers.tellStored(sessionId(), state.lastSeq());
                    }
                })
                .replaceWithVoid();
    }

    private Uni<Boolean> settle() {
        Lease held = lease;
        if (held == null) {
            return Uni.createFrom().item(true);
        }
        touchedAt = 0;
        long seq = state.lastSeq();
        Session.Status status = status();
        Instant wakeAt = state.nextExpiry().orElse(null);
        String waiting = WaitingCalls.write(sessionId(), state);
        boolean keeps = status == Session.Status.WAITING && context.keepsWaitingRuns();
        String keeper = keeps ? context.heartbeat.nodeId() : null;
        Sql.Work<IntSupplier> settle = sql -> {
            context.peers.tellStored(sql, sessionId(), seq);
            for (Projection projection : context.projections) {
                projection.rested(sql, session, seq, waiting);
            }
            return context.heartbeat.leases.settle(
                    sql, sessionId(), held.fence(), seq, status, wakeAt, waiting, keeper);
        };
        return context.database
                .writeOrRepeat(sessionId(), settle, settle)
                .emitOn(channel.eventLoop)
                .map(changed -> changed.getAsInt() == 1)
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
        return context.beat().emitOn(channel.eventLoop).chain(() -> {
            long lapses = context.heartbeat.lapses();
            return write(sql -> context.heartbeat.leases.reaffirm(sql, sessionId(), held.fence()))
                    .chain(holds -> {
                        lease = holds ? new Lease(held.fence() + 1, lapses) : null;
                        // The process may have been paused again while it asked.
                        return isSurelyOwned() ? Uni.createFrom().voidItem() : reaffirm();
                    });
        });
    }

    private Uni<Void> catchUp() {
        long after = state.lastSeq();
        return read(sql -> context.contents.whole(EventRows.page(
                        sql,
                        sessionId(),
                        after,
                        SessionRows.get(sql, sessionId()).lastSeq() - after)))
                .invoke(page -> page.forEach(frame -> {
                    footprint.add(PackedEvent.charsOf(frame));
                    NewerEvent.fold(state, frame.stored());
                    channel.publish(frame);
                }))
                .chain(page -> page.isEmpty() ? Uni.createFrom().voidItem() : catchUp());
    }

    private void show(AgentEvent.Live event) {
        channel.publish(event, state.lastSeq());
        context.peers.tellLive(sessionId(), state.lastSeq(), event);
    }

    private <T> Uni<T> read(Sql.Work<T> work) {
        return context.database.read(work).emitOn(channel.eventLoop);
    }

    private <T> Uni<T> write(Sql.Work<T> work) {
        return context.database.write(sessionId(), work).emitOn(channel.eventLoop);
    }
}
