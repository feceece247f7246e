package dev.bridle.session.internal.cluster;

import dev.bridle.agent.AgentEvent;
import dev.bridle.schema.Json;
import dev.bridle.store.Database;
import dev.bridle.store.Sql;
import jakarta.inject.Singleton;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;

/**
 * Word between the nodes on one PostgreSQL database, by {@code LISTEN} and {@code NOTIFY}; on SQLite it does nothing. A
 * notice may be lost: a stored event is then found by the sweep, and missing text is asked for again. Notices share
 * the round trips of other writes, and those of all sessions share one statement.
 */
@Singleton
public final class Peers {
    private static final Logger LOG = Logger.getLogger(Peers.class);
    private static final String CHANNEL = "bridle";
    private static final Duration GONE_AFTER = Duration.ofMinutes(10);
    private static final int MAX_PAYLOAD_BYTES = 7_999;

    /** Even escaped, at six bytes each, these fit a payload. */
    private static final int PIECE_CHARS = 1_200;

    public enum Kind {
        STORED,
        LIVE,
        WANTS_TEXT,
        DELETED,
        /** Its notice has a user's name in place of a session's id. */
        SIGNED_OUT
    }

    /** {@code number} makes each payload unique: PostgreSQL drops a repeat within a transaction. */
    public record Notice(
            String node, long number, Kind kind, String sessionId, long seq, AgentEvent.@Nullable Live event) {}

    private final Database database;
    private final String node;
    private final String notify;
    private final AtomicLong sent = new AtomicLong();
    private volatile boolean listening;

    public Peers(Database database, Heartbeat heartbeat) {
        this.database = database;
        this.node = heartbeat.nodeId();
        // A node that is alone would only wake its own listener.
        this.notify = "SELECT count(pg_notify(column1, column2)) FROM (VALUES (?, ?)) AS notices WHERE " + Sql.GUARD
                + " AND EXISTS (SELECT 1 FROM nodes WHERE id <> '" + node + "' AND seen_at > "
                + heartbeat.leases.now() + " - " + GONE_AFTER.toMillis() + ")";
    }

    public void tellStored(String sessionId, long seq) {
        send(Kind.STORED, sessionId, seq, null);
    }

    /** Tells them in this work's own commit and round trip. */
    public void tellStored(Sql sql, String sessionId, long seq) throws SQLException {
        if (database.isPostgres()) {
            sql.queueRow(notify, CHANNEL, payloadOf(Kind.STORED, sessionId, seq, null));
        }
    }

    public void tellLive(String sessionId, long atSeq, AgentEvent.Live event) {
        if (database.isPostgres()) {
            inPieces(event).forEach(piece -> send(Kind.LIVE, sessionId, atSeq, piece));
        }
    }

    public void askForText(String sessionId) {
        send(Kind.WANTS_TEXT, sessionId, 0, null);
    }

    public void tellDeleted(String sessionId) {
        send(Kind.DELETED, sessionId, 0, null);
    }

    public void tellSignedOut(String user) {
        send(Kind.SIGNED_OUT, user, 0, null);
    }

    public void listen(Consumer<Notice> receiver) {
        if (database.isPostgres()) {
            listening = true;
            Thread thread = new Thread(() -> keepListening(receiver), "bridle-listener");
            thread.setDaemon(true);
            thread.start();
        }
    }

    public void stop() {
        listening = false;
    }

    private void send(Kind kind, String sessionId, long seq, AgentEvent.@Nullable Live event) {
        if (!database.isPostgres()) {
            return;
        }
        String payload = payloadOf(kind, sessionId, seq, event);
        if (payload.getBytes(StandardCharsets.UTF_8).length <= MAX_PAYLOAD_BYTES) {
            // Under the session's key, so that it stays ahead of the notice of the session's next append.
            database.writeSoon(sessionId, sql -> {
                        sql.queueRow(notify, CHANNEL, payload);
                        return true;
                    })
                    .subscribe()
                    .with(done -> {}, failure -> LOG.debug("A notice was lost", failure));
        } else if (event instanceof AgentEvent.ToolCallDone done && done.input() != null) {
            // Its input has gone out in deltas, and comes again with the stored reply.
            send(kind, sessionId, seq, new AgentEvent.ToolCallDone(done.id(), null));
        }
    }

    private String payloadOf(Kind kind, String sessionId, long seq, AgentEvent.@Nullable Live event) {
        return Json.write(new Notice(node, sent.incrementAndGet(), kind, sessionId, seq, event));
    }

    private static List<AgentEvent.Live> inPieces(AgentEvent.Live event) {
        if (!(event instanceof AgentEvent.Piece whole)) {
            return List.of(event);
        }
        String text = whole.piece();
        List<AgentEvent.Live> pieces = new ArrayList<>();
        for (int begin = 0; begin < text.length(); ) {
            int end = Math.min(text.length(), begin + PIECE_CHARS);
            end -= end < text.length() && Character.isLowSurrogate(text.charAt(end)) ? 1 : 0;
            pieces.add(whole.slice(begin, end));
            begin = end;
        }
        return pieces;
    }

    private void keepListening(Consumer<Notice> receiver) {
        while (listening) {
            try (Connection connection = database.connect();
                    Statement statement = connection.createStatement()) {
                PGConnection notices = connection.unwrap(PGConnection.class);
                statement.execute("LISTEN " + CHANNEL);
                while (listening) {
                    PGNotification[] arrived = notices.getNotifications(5_000);
                    if (arrived.length == 0) {
                        statement.execute("SELECT 1"); // Silence may be a dead connection.
                    }
                    for (PGNotification notification : arrived) {
                        receive(notification.getParameter(), receiver);
                    }
                }
            } catch (Throwable e) {
                LOG.debug("Not listening to other nodes", e);
                LockSupport.parkNanos(Duration.ofMillis(500).toNanos());
            }
        }
    }

    private void receive(String payload, Consumer<Notice> receiver) {
        try {
            Notice notice = Json.read(payload, Notice.class);
            if (!notice.node().equals(node)) {
                receiver.accept(notice);
            }
        } catch (RuntimeException e) {
            LOG.debug("A notice was not understood; it may be from a newer release", e);
        }
    }
}
