package dev.bridle.session.internal.archive;

import dev.bridle.agent.Endings;
import dev.bridle.agent.Event;
import dev.bridle.agent.SessionState;
import dev.bridle.agent.Stored;
import dev.bridle.agent.internal.state.CallState;
import dev.bridle.schema.Ids;
import dev.bridle.session.Frame;
import dev.bridle.session.NewSession;
import dev.bridle.session.Session;
import dev.bridle.session.internal.content.ContentStore;
import dev.bridle.session.internal.content.Footprint;
import dev.bridle.session.internal.driver.NodeContext;
import dev.bridle.session.internal.tables.ContentRows;
import dev.bridle.session.internal.tables.EventRows;
import dev.bridle.session.internal.tables.PackedEvent;
import dev.bridle.session.internal.tables.RunRows;
import dev.bridle.session.internal.tables.SessionRows;
import dev.bridle.session.internal.tables.TextRows;
import dev.bridle.store.Database;
import dev.bridle.store.Sql;
import dev.bridle.tool.Decision;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A new session that is written from events which exist already, a batch at a time. No list shows it until it is
 * finished, and closing it before then deletes it. Its methods block.
 */
public final class SessionCopy implements AutoCloseable {
    private static final long BATCH_CHARS = 1 << 20;
    private static final NewSession NO_SETTINGS = new NewSession(null, null, null, null, null);

    private final Database database;
    private final ContentStore contents;
    private final String id;
    private final String user;
    private final SessionState state;
    private final Footprint footprint;
    private final Set<String> textHashes = new HashSet<>();
    private final Map<String, List<String>> unnamedFindings = new HashMap<>();
    private final List<Frame> batch = new ArrayList<>();
    private final Set<String> batchContents = new HashSet<>();
    private long batchChars;
    private long lastSeq;
    private @Nullable String runId;
    private boolean begun;
    private boolean finished;

    private SessionCopy(NodeContext context, String id, String user) {
        this.database = context.database;
        this.contents = context.contents;
        this.state = new SessionState(context.clock);
        this.footprint = new Footprint(state, context.budgets, () -> false);
        this.id = id;
        this.user = user;
    }

    /** Runs work that fills a copy and finishes it, on a thread that may block. */
    public static Uni<Session> write(NodeContext context, String id, String user, Function<SessionCopy, Session> work) {
        return ContentStore.onWorker(() -> {
            try (SessionCopy copy = new SessionCopy(context, id, user)) {
                return work.apply(copy);
            }
        });
    }

    public String id() {
        return id;
    }

    /** Writes the session's row, if it has none yet. */
    public void begin() {
        if (!begun) {
            flush(sql -> true);
        }
    }

    /** Adds an event as it is. */
    public void keep(Stored stored) {
        add(pack(stored));
    }

    /** Adds an event from outside, in a run with a new id, or refuses it if it cannot follow those before it. */
    public void follow(Stored stored) {
        Frame frame = pack(renamed(stored));
        footprint.reserve(PackedEvent.charsOf(frame));
        footprint.checkSize();
        state.apply(frame.stored());
        add(frame);
    }

    /** As {@link #follow(Stored)}, for another session's row. Its long strings are shared, and mostly not even read. */
    public void follow(Frame row) {
        Stored abridged = renamed(row.stored());
        List<PackedEvent.Part> parts = PackedEvent.partsOf(row);
        Frame frame = new Frame(abridged, PackedEvent.write(abridged, parts));
        // The events that close an open run may repeat its last reply.
        boolean isReply = abridged.event() instanceof Event.AssistantMessage;
        footprint.reserve(isReply ? PackedEvent.charsOf(frame) : frame.json().length());
        state.apply(isReply ? contents.whole(frame) : abridged);
        parts.forEach(part -> batchContents.add(part.hash()));
        add(frame);
    }

    /** Ends the run and withdraws the messages that the followed events leave open, so the copy runs nothing. */
    public void closeOpenWork() {
        state.place(Endings.ofCopy(state)).forEach(this::keep);
    }

    /** Leaves the open run as it is, but for what people have approved. */
    public void dropApprovals() {
        List<Event> events = new ArrayList<>();
        if (!state.grants().isEmpty()) {
            events.add(new Event.Withdrawn(List.of(), true));
        }
        for (CallState call : state.openRun().openCalls()) {
            Event.PermissionDecision decision = call.decision();
            if (call.startedAt() == null && call.is(Decision.ALLOW) && decision != null && decision.by() != null) {
                events.add(call.denial("it was approved in another branch of this conversation"));
            }
        }
        state.place(events).forEach(this::keep);
    }

    /** The hashes of the texts that the events so far name. */
    public Set<String> textHashes() {
        return textHashes;
    }

    public static List<String> textsNamedBy(Stored stored) {
        return stored.event() instanceof Event.ContextBuilt context ? context.hashes() : List.of();
    }

    /** Stores the rest, and the texts among {@link #textHashes} that may not be stored yet. */
    public Session finish(String kind, NewSession settings, Map<String, String> texts) {
        Session session = flush(sql -> {
            TextRows.keep(sql, id, texts);
            TextRows.link(sql, id, textHashes);
            RunRows.finishCopy(sql, id, settings.agentOrDefault(), unnamedFindings);
            return SessionRows.finish(sql, id, kind, settings, lastSeq);
        });
        finished = true;
        return session;
    }

    /** If the database is failing, the session is left to {@link SessionRows#deleteUnfinished}. */
    @Override
    public void close() {
        footprint.close();
        if (begun && !finished) {
            database.write(id, sql -> {
                        SessionRows.delete(sql, id);
                        return true;
                    })
                    .onFailure()
                    .recoverWithNull()
                    .await()
                    .indefinitely();
        }
    }

    private Stored renamed(Stored stored) {
        // An earlier release's run_end names no findings.
        if (stored.event() instanceof Event.RunEnd end && end.findings() == null && state.run() != null) {
            Optional.ofNullable(state.openRun().findings())
                    .ifPresent(found -> unnamedFindings.put(state.openRun().id(), found));
        }
        runId = stored.event() instanceof Event.RunStart ? Ids.random("run") : runId;
        Stored renamed = new Stored(stored.seq(), stored.time(), runId, stored.event());
        runId = stored.event() instanceof Event.RunEnd ? null : runId;
        return renamed;
    }

    private Frame pack(Stored stored) {
        return ContentStore.ifShort(stored).orElseGet(() -> {
            begin();
            return contents.pack(id, stored);
        });
    }

    private void add(Frame frame) {
        textHashes.addAll(textsNamedBy(frame.stored()));
        lastSeq = frame.stored().seq();
        batch.add(frame);
        batchChars += PackedEvent.charsOf(frame);
        if (batchChars > BATCH_CHARS) {
            flush(sql -> true);
        }
    }

    private <T> T flush(Sql.Work<T> then) {
        boolean first = !begun;
        T result = database.write(id, sql -> {
                    if (first) {
                        SessionRows.insert(sql, id, user, SessionRows.UNFINISHED, NO_SETTINGS, state.now());
                    }
                    ContentRows.link(sql, id, batchContents);
                    EventRows.insert(sql, id, batch);
                    return then.run(sql);
                })
                .await()
                .indefinitely();
        begun = true;
        batch.clear();
        batchContents.clear();
        batchChars = 0;
        return result;
    }
}
