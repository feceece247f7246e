package dev.bridle.context.notes;

import dev.bridle.schema.Ids;
import dev.bridle.schema.Json;
import dev.bridle.schema.Rejected;
import dev.bridle.store.Sql;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Keeps what a notes folder has held, version by version. Versions share the texts that did not change. */
record VersionStore(Sql sql) {

    /** {@code skipped} names each file that could not be read, with the cause. */
    record Snapshot(String version, List<String> skipped) {}

    private record Seen(String source, @Nullable String stamp, String hash) {}

    /** Reads what has changed, and makes the result the newest of at most {@code kept} versions. */
    Snapshot record(List<NoteFile> files, int kept) throws SQLException {
        Map<String, Seen> before = new HashMap<>();
        sql.list(
                        "SELECT source, stamp, hash FROM files",
                        row -> new Seen(row.getString(1), row.getString(2), row.getString(3)))
                .forEach(seen -> before.put(seen.source(), seen));
        Map<String, String> hashes = new TreeMap<>();
        List<String> skipped = new ArrayList<>();
        for (NoteFile file : files) {
            try {
                hashes.put(file.source(), hashOf(file, before.get(file.source())));
                before.remove(file.source());
            } catch (Rejected e) {
                skipped.add(file.source() + ": " + e.failure().message());
            }
        }
        for (String gone : before.keySet()) {
            sql.update("DELETE FROM files WHERE source = ?", gone);
        }
        String version = Ids.hash(IndexFile.FORMAT + Json.write(hashes)).substring(0, 12);
        if (!markUsed(version)) {
            add(version, kept);
        }
        return new Snapshot(version, skipped.stream().sorted().toList());
    }

    /** Puts a version last in the line for deletion. False if it is not kept. */
    boolean markUsed(String version) throws SQLException {
        sql.update(
                "UPDATE versions SET used = (SELECT MAX(used) + 1 FROM versions)"
                        + " WHERE id = ? AND used < (SELECT MAX(used) FROM versions)",
                version);
        return sql.first("SELECT 1 FROM versions WHERE id = ?", row -> true, version)
                .isPresent();
    }

    /** Most recently used first. */
    List<RetrieverVersion> list() throws SQLException {
        return sql.list(
                "SELECT id, created_at, (SELECT COUNT(*) FROM version_files WHERE version = id)"
                        + " FROM versions ORDER BY used DESC",
                row -> new RetrieverVersion(row.getString(1), Instant.ofEpochMilli(row.getLong(2)), row.getInt(3)));
    }

    private String hashOf(NoteFile file, @Nullable Seen before) throws SQLException {
        if (before != null && file.stamp() != null && Objects.equals(file.stamp(), before.stamp())) {
            return before.hash();
        }
        String text = file.read();
        Seen now = new Seen(file.source(), file.stamp(), Ids.hash(text));
        if (!now.equals(before)) {
            sql.update("INSERT OR IGNORE INTO texts VALUES (?, ?)", now.hash(), text);
            sql.update("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", now.source(), now.stamp(), now.hash());
        }
        return now.hash();
    }

    private void add(String version, int kept) throws SQLException {
        sql.update(
                "INSERT INTO versions SELECT ?, ?, COALESCE(MAX(used), 0) + 1 FROM versions", version, Instant.now());
        sql.update("INSERT INTO version_files SELECT ?, source, hash FROM files", version);
        if (sql.update(
                        "DELETE FROM versions WHERE id NOT IN (SELECT id FROM versions ORDER BY used DESC LIMIT ?)",
                        kept)
                > 0) {
            sql.update("DELETE FROM version_files WHERE version NOT IN (SELECT id FROM versions)");
            sql.update("DELETE FROM texts WHERE hash NOT IN (SELECT hash FROM version_files)");
        }
    }
}
