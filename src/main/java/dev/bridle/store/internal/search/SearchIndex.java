package dev.bridle.store.internal.search;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.schema.internal.StoredJson;
import dev.bridle.store.Sql;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;

/** Fills {@code search_texts}, which holds each session's messages by their seq, and its title. */
public final class SearchIndex {
    /** Marks what a user wrote. It is no letter, so no word that is searched for can be it. */
    static final String BY_USER = "¶";

    private static final long TITLE_SEQ = 0;
    private static final int SEARCHED_CHARS = 20_000;
    private static final int BATCH = 200;

    /** A row with an image is too large to read for its text, so the release's lower-case copy serves. */
    private static final String OLD_MESSAGES = """
            SELECT session_id, seq, words, CASE WHEN octet_length(body) < 100000 THEN body ELSE '{}' END FROM events
            WHERE words IS NOT NULL AND (session_id, seq) > (?, ?) ORDER BY session_id, seq LIMIT ?""";

    private static final String OLD_TITLES = """
            SELECT id, 0, title, '{}' FROM sessions WHERE title IS NOT NULL AND (id, 0) > (?, ?) ORDER BY id LIMIT ?""";

    private record Text(String sessionId, long seq, String body, boolean byUser) {}

    private SearchIndex() {}

    /** Only queues its statement, which has the guard, so it costs no round trip. */
    public static void add(Sql sql, String sessionId, long seq, String text, boolean byUser) throws SQLException {
        if (text.isEmpty()) {
            return;
        }
        String body = Snippet.head(text, SEARCHED_CHARS);
        String terms = Analyzer.FOLDING.terms(body).stream().distinct().collect(Collectors.joining(" "));
        if (!terms.isEmpty()) {
            sql.queueRow(
                    "INSERT INTO search_texts (session_id, seq, body, terms) SELECT column1, column2, column3, column4"
                            + (sql.isPostgres() ? "::tsvector" : "")
                            + " FROM (VALUES (?, ?, ?, ?)) AS new WHERE " + Sql.GUARD,
                    sessionId,
                    seq,
                    body,
                    byUser ? terms + " " + BY_USER : terms);
        }
    }

    public static void setTitle(Sql sql, String sessionId, String title) throws SQLException {
        sql.queue("DELETE FROM search_texts WHERE session_id = ? AND seq = ?", sessionId, TITLE_SEQ);
        add(sql, sessionId, TITLE_SEQ, title, false);
    }

    /** The second half of the index's migration: what was stored before there was one. */
    public static void addExisting(Sql sql) throws SQLException {
        for (String query : List.of(OLD_TITLES, OLD_MESSAGES)) {
            List<Text> batch = List.of(new Text("", 0, "", false));
            while (!batch.isEmpty()) {
                Text last = batch.get(batch.size() - 1);
                batch = sql.list(
                        query,
                        row -> read(row.getString(1), row.getLong(2), row.getString(4), row.getString(3)),
                        last.sessionId(),
                        last.seq(),
                        BATCH);
                for (Text text : batch) {
                    add(sql, text.sessionId(), text.seq(), text.body(), text.byUser());
                }
            }
        }
    }

    private static Text read(String sessionId, long seq, String eventJson, String otherwise) {
        JsonNode event = StoredJson.parse(eventJson);
        StringBuilder text = new StringBuilder(event.path("text").asText());
        for (JsonNode block : event.path("content")) {
            text.append(
                    block.path("type").asText().equals("text")
                            ? block.path("text").asText()
                            : "");
        }
        return new Text(sessionId, seq, text.isEmpty() ? otherwise : text.toString(), !event.has("content"));
    }
}
