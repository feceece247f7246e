package dev.bridle.session.internal.runs;

import dev.bridle.schema.Rejected;
import dev.bridle.session.Caller;
import dev.bridle.session.Runs;
import dev.bridle.session.internal.driver.Chore;
import dev.bridle.session.internal.driver.NodeContext;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/**
 * Ends the runs whose calls went to a client that never came back. OpenAI's protocols have no way to say that a call was all
 * that the client wanted. A later result loses nothing, since it goes on in a fork: see {@link Branches}.
 */
@Singleton
public final class UnansweredCalls implements Chore {
    private static final String NAME = "unanswered:";
    private static final Duration TIMEOUT = Duration.ofHours(1);
    private static final Duration POLL_INTERVAL = Duration.ofMinutes(1);
    private static final String DUE = """
            SELECT b.user_name, b.note FROM sessions s JOIN bookmarks b ON b.session_id = s.id AND b.seq = s.last_seq
            WHERE s.status <> 'idle' AND b.name LIKE ? AND b.marked_at < ? LIMIT 5000""";

    private final NodeContext context;
    private final Runs runs;
    private volatile Instant nextPoll = Instant.EPOCH;

    public UnansweredCalls(NodeContext context, Runs runs) {
        this.context = context;
        this.runs = runs;
    }

    /** Once this is stored, the run ends unless its log soon grows past that place. */
    public static Bookmarks.Bookmark mark(Bookmarks bookmarks, LogPlace end, String runId) {
        return bookmarks.mark(NAME + end.sessionId(), end, runId);
    }

    @Override
    public Uni<Void> run() {
        Instant now = context.clock.instant();
        if (context.role() != NodeContext.Role.SERVER || now.isBefore(nextPoll)) {
            return Uni.createFrom().voidItem();
        }
        nextPoll = now.plus(POLL_INTERVAL);
        return context.database
                .read(sql -> sql.list(
                        DUE, row -> Map.entry(row.getString(1), row.getString(2)), NAME + "%", now.minus(TIMEOUT)))
                .onItem()
                .transformToMulti(due -> Multi.createFrom().iterable(due))
                .onItem()
                .transformToUniAndConcatenate(due -> runs.cancel(new Caller(due.getKey(), false), due.getValue())
                        .onFailure(Rejected.class)
                        .recoverWithNull())
                .onItem()
                .ignoreAsUni();
    }
}
