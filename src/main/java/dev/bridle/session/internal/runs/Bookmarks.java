package dev.bridle.session.internal.runs;

import dev.bridle.store.Database;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each user's names for places in their logs. A bookmark holds nothing of the conversation, and goes with its session. */
@Singleton
public final class Bookmarks {
    private static final String UPSERT = """
            INSERT INTO bookmarks VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (user_name, name) DO UPDATE
            SET session_id = excluded.session_id, seq = excluded.seq, note = excluded.note, marked_at = excluded.marked_at""";

    public record Bookmark(String name, LogPlace place, String note, Instant markedAt) {}

    private final Database database;
    private final InstantSource clock;

    public Bookmarks(Database database, InstantSource clock) {
        this.database = database;
        this.clock = clock;
    }

    /** A bookmark of this moment, which is not stored yet. */
    public Bookmark mark(String name, LogPlace place, String note) {
        return new Bookmark(name, place, note, clock.instant());
    }

    public boolean isWithin(Duration age, Bookmark bookmark) {
        return bookmark.markedAt().plus(age).isAfter(clock.instant());
    }

    /** Those of these names that exist, by name. */
    public Uni<Map<String, Bookmark>> find(String user, List<String> names) {
        if (names.isEmpty()) {
            return Uni.createFrom().item(Map.of());
        }
        return database.read(sql -> sql
                .list(
                        "SELECT name, session_id, seq, note, marked_at FROM bookmarks WHERE user_name = ? AND name IN (?"
                                + ", ?".repeat(names.size() - 1) + ")",
                        row -> new Bookmark(
                                row.getString(1),
                                new LogPlace(row.getString(2), row.getLong(3)),
                                row.getString(4),
                                Instant.ofEpochMilli(row.getLong(5))),
                        Stream.concat(Stream.of(user), names.stream()).toArray())
                .stream()
                .collect(Collectors.toMap(Bookmark::name, found -> found)));
    }

    /** Each replaces any of its name. All are of one session. */
    public Uni<Void> put(String user, List<Bookmark> bookmarks) {
        if (bookmarks.isEmpty()) {
            return Uni.createFrom().voidItem();
        }
        return database.write(bookmarks.get(0).place().sessionId(), sql -> {
                    for (Bookmark bookmark : bookmarks) {
                        sql.queue(UPSERT, rowOf(user, bookmark).toArray());
                    }
                    return true;
                })
                .replaceWithVoid();
    }

    /** Stores {@code next} unless someone has stored another of its name since {@code seen} was read, and says whether it did. */
    public Uni<Boolean> swap(String user, @Nullable Bookmark seen, Bookmark next) {
        Stream<Object> values =
                Stream.concat(rowOf(user, next), Stream.of(seen == null ? Instant.EPOCH : seen.markedAt()));
        Object[] row = values.toArray();
        return database.write(
                next.place().sessionId(), sql -> sql.update(UPSERT + " WHERE bookmarks.marked_at = ?", row) == 1);
    }

    public Uni<Void> remove(String user, String name) {
        return database.write(
                        user, sql -> sql.update("DELETE FROM bookmarks WHERE user_name = ? AND name = ?", user, name))
                .replaceWithVoid();
    }

    private static Stream<Object> rowOf(String user, Bookmark bookmark) {
        LogPlace place = bookmark.place();
        return Stream.of(user, bookmark.name(), place.sessionId(), place.seq(), bookmark.note(), bookmark.markedAt());
    }
}
