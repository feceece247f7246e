package dev.bridle.api.internal.openai;

import dev.bridle.schema.Rejected;
import dev.bridle.session.internal.runs.Bookmarks;
import dev.bridle.session.internal.runs.Bookmarks.Bookmark;
import dev.bridle.session.internal.runs.Branches;
import dev.bridle.session.internal.runs.LogPlace;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a request that is sent again repeat no effect. It gets the earlier response, or goes on from where that one failed.
 * Two requests with the same body are otherwise two runs.
 */
@Singleton
final class RepeatedRequests {
    /** OpenAI's SDKs try three times, for ten minutes each. */
    private static final Duration RETRY_WINDOW = Duration.ofMinutes(30);

    /** For a client that does not say when it retries. */
    private static final Duration UNANSWERED_WINDOW = Duration.ofMinutes(2);

    /** After this, a request that is still being stored is taken to have died with its node. */
    private static final Duration PENDING_TIMEOUT = Duration.ofSeconds(10);

    private static final String PENDING = "pending";
    private static final String STORED = "stored";
    private static final String UNANSWERED = "unanswered";
    private static final String IN_PROGRESS = "REQUEST_IN_PROGRESS";

    /**
     * @param digest of the route, the body and any {@code Idempotency-Key}
     * @param isRetry whether the client says that it has sent this before
     */
    record Identity(String digest, boolean hasKey, boolean isRetry) {
        String name() {
            return "request:" + digest;
        }
    }

    /** Commits the request; with {@code failed}, only a new try of that response. */
    interface Commit {
        Uni<LogPlace> send(Branches.Sender sender, @Nullable ResponseView failed);
    }

    private final Bookmarks bookmarks;
    private final ResponseLogs logs;

    RepeatedRequests(Bookmarks bookmarks, ResponseLogs logs) {
        this.bookmarks = bookmarks;
        this.logs = logs;
    }

    /** Gives the place of the request's response, and stores {@code alongside} for it. */
    Uni<LogPlace> once(OpenAiRequest request, Commit commit, Function<LogPlace, List<Bookmark>> alongside) {
        String name = request.identity().name();
        String user = request.caller().user();
        return bookmarks
                .find(user, List.of(name))
                .chain(found -> resolve(request, found.get(name), commit))
                .onFailure(problem -> problem instanceof Rejected rejected
                        && rejected.failure().code().equals(IN_PROGRESS))
                .retry()
                .withBackOff(Duration.ofMillis(20), Duration.ofSeconds(1))
                .atMost(25)
                .call(place -> bookmarks.put(
                        user,
                        Stream.concat(Stream.of(bookmarks.mark(name, place, STORED)), alongside.apply(place).stream())
                                .toList()));
    }

    /** Says that the client has had no answer, so that the same body in the next moments is its retry. */
    Bookmark unanswered(OpenAiRequest request, LogPlace response) {
        return bookmarks.mark(request.identity().name(), response, UNANSWERED);
    }

    private Uni<LogPlace> resolve(OpenAiRequest request, @Nullable Bookmark seen, Commit commit) {
        Identity identity = request.identity();
        boolean repeats = seen != null
                && (identity.hasKey()
                        || (identity.isRetry() && bookmarks.isWithin(RETRY_WINDOW, seen))
                        || (seen.note().equals(UNANSWERED) && bookmarks.isWithin(UNANSWERED_WINDOW, seen)));
        if (seen == null || !repeats) {
            return send(request, null, sender -> commit.send(sender, null));
        }
        if (seen.note().equals(PENDING) && bookmarks.isWithin(PENDING_TIMEOUT, seen)) {
            throw inProgress();
        }
        return logs.read(request.caller(), seen.place()).chain(earlier -> {
            boolean isVoid = !earlier.hasBegun() || earlier.wasWithdrawn();
            return isVoid || earlier.brokeOff()
                    ? send(request, seen, sender -> commit.send(sender, isVoid ? null : earlier))
                    : Uni.createFrom().item(seen.place());
        });
    }

    /** The bookmark is stored first, so that no crash leaves a run which a retry cannot find. */
    private Uni<LogPlace> send(
            OpenAiRequest request, @Nullable Bookmark repeated, Function<Branches.Sender, Uni<LogPlace>> commit) {
        String name = request.identity().name();
        String user = request.caller().user();
        boolean competes = repeated != null || request.identity().hasKey();
        AtomicBoolean claimed = new AtomicBoolean();
        Function<LogPlace, Uni<Void>> claim = place -> {
            Bookmark pending = bookmarks.mark(name, place, PENDING);
            Uni<Void> stored = competes && !claimed.get()
                    ? bookmarks
                            .swap(user, repeated, pending)
                            .chain(won -> won
                                    ? Uni.createFrom().voidItem()
                                    : Uni.createFrom().failure(inProgress()))
                    : bookmarks.put(user, List.of(pending));
            // A session is loaded onto the event loop that asks for it. On the connection's, no chunk changes threads.
            return stored.invoke(() -> claimed.set(true)).emitOn(request.eventLoop());
        };
        return commit.apply(new Branches.Sender(request.caller(), request.origin(), claim))
                .onFailure(problem -> claimed.get() && !Branches.mayHaveCommitted(problem))
                .call(() -> repeated == null ? bookmarks.remove(user, name) : bookmarks.put(user, List.of(repeated)));
    }

    private static Rejected inProgress() {
        return new Rejected(Rejected.Kind.CONFLICT, IN_PROGRESS, "The same request is being stored. Send it again.");
    }
}
