package dev.bridle.session.internal.driver;

import dev.bridle.agent.Command;
import dev.bridle.agent.Event;
import dev.bridle.agent.SessionState;
import dev.bridle.agent.Stored;
import dev.bridle.agent.internal.delegation.Handover;
import dev.bridle.agent.internal.delegation.Subagents;
import dev.bridle.session.Caller;
import dev.bridle.session.Frame;
import dev.bridle.session.NewSession;
import dev.bridle.session.Session;
import dev.bridle.session.internal.content.ContentStore;
import dev.bridle.session.internal.tables.EventRows;
import dev.bridle.session.internal.tables.PackedEvent;
import dev.bridle.session.internal.tables.Projection;
import dev.bridle.session.internal.tables.SessionRows;
import dev.bridle.store.Sql;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Runs sub-agents. A child's session is written in the commit that makes its call wait, so it starts exactly once. The row
 * that links the two stays open until the parent has the child's result, or the child has the parent's cancel.
 */
@Singleton
public final class Delegations implements Projection, Chore {
    private static final Logger LOG = Logger.getLogger(Delegations.class);

    private static final String OPEN = """
            SELECT child_id, parent_id, parent.end_seq IS NOT NULL OR parent.id IS NULL AS orphaned, events.body
            FROM delegations
            LEFT JOIN runs parent ON parent.id = parent_run_id
            LEFT JOIN runs child ON child.session_id = child_id AND child.message_id = call_id
            LEFT JOIN events ON events.session_id = child_id AND events.seq = child.end_seq
            WHERE is_open = 1 AND
            """;

    private record Link(
            String childId,
            String parentId,
            boolean orphaned,
            @Nullable String childsEnd) {}

    private final Subagents subagents;
    private final Provider<NodeContext> contexts;
    private final Provider<Drivers> drivers;

    /** The node's parts come through providers, since they in turn hold every projection. */
    Delegations(Subagents subagents, Provider<NodeContext> contexts, Provider<Drivers> drivers) {
        this.subagents = subagents;
        this.contexts = contexts;
        this.drivers = drivers;
    }

    @Override
    public void write(Sql sql, Session parent, Stored stored) throws SQLException {
        if (!(stored.event() instanceof Event.ToolWaiting call) || call.sessionId() == null) {
            return;
        }
        String id = call.sessionId();
        String runId = Objects.requireNonNull(stored.runId());
        NodeContext context = contexts.get();
        Path folder = parent.workspace() == null ? null : Path.of(parent.workspace());
        SessionRows.insert(
                sql,
                id,
                parent.user(),
                SessionRows.SUBAGENT,
                new NewSession(Handover.agentOf(call), null, null, null, folder),
                stored.time());
        List<Event> opening = Handover.opening(
                parent.id(), runId, call, SessionRows.get(sql, parent.id()).metadata());
        EventRows.insert(
                sql,
                id,
                new SessionState(context.clock)
                        .place(opening).stream().map(Frame::of).toList());
        sql.queue(
                "UPDATE sessions SET last_seq = ?, status = 'running', owner = ? WHERE id = ?",
                opening.size(),
                context.heartbeat.nodeId(),
                id);
        sql.queue("INSERT INTO delegations VALUES (?, ?, ?, ?, 1)", id, parent.id(), runId, call.callId());
    }

    @Override
    public void committed(Session session, Stored stored) {
        if (stored.event() instanceof Event.ToolWaiting call && call.sessionId() != null) {
            inBackground(drivers.get().with(call.sessionId(), Driver::resume));
        } else if (stored.event() instanceof Event.RunEnd && subagents.involve(session.agent())) {
            inBackground(tend("(child_id = ? OR parent_id = ?)", session.id(), session.id()));
        }
    }

    /** It looks even if no agent has sub-agents, since a parent may be waiting from before the settings changed. */
    @Override
    public Uni<Void> run() {
        NodeContext context = contexts.get();
        if (!context.takesWork()) {
            return Uni.createFrom().voidItem();
        }
        return tend(
                context.role() == NodeContext.Role.SERVER
                        ? "(child.end_seq IS NOT NULL OR parent.end_seq IS NOT NULL)"
                        : "TRUE");
    }

    private Uni<Void> tend(String condition, Object... values) {
        return contexts.get()
                .database
                .read(sql -> sql.list(
                        OPEN + condition,
                        row -> new Link(row.getString(1), row.getString(2), row.getBoolean(3), row.getString(4)),
                        values))
                .onItem()
                .transformToMulti(Multi.createFrom()::iterable)
                .onItem()
                .transformToUniAndMerge(link -> tend(link)
                        .onFailure()
                        .invoke(failure -> LOG.debug("Left for the next look", failure))
                        .onFailure()
                        .recoverWithNull())
                .onItem()
                .ignoreAsUni();
    }

    private Uni<Void> tend(Link link) {
        NodeContext context = contexts.get();
        Drivers held = drivers.get();
        // A terminal minds only its own sessions, and their sub-agents after a restart.
        if (context.role() != NodeContext.Role.SERVER
                && held.find(link.parentId()).isEmpty()) {
            return Uni.createFrom().voidItem();
        }
        Uni<Void> told;
        if (link.orphaned()) {
            told = held.with(link.childId(), child -> child.submit(Caller.LOCAL, new Command.Cancel(), null));
        } else if (link.childsEnd() != null) {
            Frame row = PackedEvent.read(link.childsEnd());
            told = ContentStore.onWorker(
                            () -> (Event.RunEnd) context.contents.whole(row).event())
                    .chain(end -> held.with(link.parentId(), parent -> parent.hear(link.childId(), end)));
        } else {
            return held.find(link.childId()).isPresent()
                    ? Uni.createFrom().voidItem()
                    : held.with(link.childId(), Driver::resume);
        }
        return told.call(() -> context.database.write(
                link.childId(),
                sql -> sql.queue("UPDATE delegations SET is_open = 0 WHERE child_id = ?", link.childId())));
    }

    private static void inBackground(Uni<Void> work) {
        work.subscribe().with(done -> {}, failure -> LOG.debug("Left for the next look", failure));
    }
}
