package dev.bridle.session.internal.tables;

import dev.bridle.agent.Event;
import dev.bridle.agent.SessionState;
import dev.bridle.agent.Stored;
import dev.bridle.session.Frame;
import dev.bridle.store.Sql;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Events on their way into the log, with what they change in the session's row. */
public record EventBatch(
        String sessionId,
        List<Frame> frames,
        Map<String, String> texts,
        @Nullable String phase,
        @Nullable String title) {
    private static final int TITLE_CHARS = 80;

    public static EventBatch of(String sessionId, SessionState state, List<Frame> frames, Map<String, String> texts) {
        List<Event> events =
                frames.stream().map(frame -> frame.stored().event()).toList();
        String title = events.get(0) instanceof Event.Queued message ? titleOf(message.text()) : null;
        return new EventBatch(sessionId, frames, texts, phaseAfter(state, events), title);
    }

    /**
     * Queues the events, and with them whatever else belongs in their commit. Nothing is written, and the result is
     * empty, unless the log still ends where these events begin.
     *
     * @param fence that of the lease, which must still hold; absent for a command, which any node may append
     * @param now the database's clock, as SQL; absent to leave the session's status and time as they are, which spares
     *     their indexes
     * @param more statements that carry {@link Sql#GUARD}
     */
    public <T> Supplier<Optional<T>> write(Sql sql, @Nullable String now, @Nullable Long fence, Sql.Work<T> more)
            throws SQLException {
        Stored first = frames.get(0).stored();
        Instant phaseSince = phase == null ? null : first.time();
        return sql.queueIfChanged(
                guarded -> {
                    TextRows.keep(guarded, sessionId, texts);
                    EventRows.insert(guarded, sessionId, frames);
                    return more.run(guarded);
                },
                "UPDATE sessions SET last_seq = ?" + (now == null ? "" : ", status = 'running', updated_at = " + now)
                        + ", phase = COALESCE(?, phase), phase_since = COALESCE(?, phase_since), title = COALESCE(title, ?),"
                        + " recoveries = COALESCE(?, recoveries) WHERE id = ? AND last_seq = ? AND fence = COALESCE(?, fence)",
                lastSeq(),
                phase,
                phaseSince,
                title,
                endsRun() ? 0 : null,
                sessionId,
                first.seq() - 1,
                fence);
    }

    /** Whether these very events are in the log, and the lease, if there is one, still holds. */
    public boolean isStored(Sql sql, @Nullable Long fence) throws SQLException {
        return sql.first(
                        "SELECT 1 FROM events JOIN sessions ON id = session_id"
                                + " WHERE id = ? AND seq = ? AND body = ? AND fence = COALESCE(?, fence)",
                        row -> true,
                        sessionId,
                        lastSeq(),
                        frames.get(frames.size() - 1).json(),
                        fence)
                .isPresent();
    }

    public long lastSeq() {
        return frames.get(frames.size() - 1).stored().seq();
    }

    public boolean endsRun() {
        return frames.stream().anyMatch(frame -> frame.stored().event() instanceof Event.RunEnd);
    }

    /** The phase that the run enters; absent when it stays in its last. */
    private static @Nullable String phaseAfter(SessionState state, List<Event> events) {
        Event last = events.get(events.size() - 1);
        if (last instanceof Event.ToolResult && state.runningCalls() > events.size()) {
            return null;
        }
        return switch (last.type()) {
            case "user_message", "tool_result", "model_retry", "compaction" -> "model_request";
            case "assistant_message" -> "model_response";
            case "tool_start", "tool_waiting" -> "tool_start";
            case "permission_decision" -> state.runningCalls() > 0 ? null : "permission_decision";
            default -> null;
        };
    }

    private static @Nullable String titleOf(String prompt) {
        String line = prompt.strip().lines().findFirst().orElse("");
        if (line.codePointCount(0, line.length()) > TITLE_CHARS) {
            return line.substring(0, line.offsetByCodePoints(0, TITLE_CHARS - 1)) + "…";
        }
        return line.isEmpty() ? null : line;
    }
}
