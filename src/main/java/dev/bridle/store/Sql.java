package dev.bridle.store;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Statements on one connection. An {@link Instant} is stored as epoch milliseconds. */
public final class Sql implements AutoCloseable {

    /** Database work. A write may be run a second time after a rollback, so it has no effect outside the database. */
    @FunctionalInterface
    public interface Work<T> {
        T run(Sql sql) throws SQLException;
    }

    @FunctionalInterface
    public interface Row<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final Connection connection;
    private final Map<String, PreparedStatement> prepared = new HashMap<>();

    /** Closing it closes the connection. */
    public Sql(Connection connection) {
        this.connection = connection;
    }

    /** Gives the number of rows changed. */
    public int update(String statement, @Nullable Object... values) throws SQLException {
        return bind(statement, values).executeUpdate();
    }

    public <T> List<T> list(String query, Row<T> reader, @Nullable Object... values) throws SQLException {
        try (ResultSet rows = bind(query, values).executeQuery()) {
            List<T> found = new ArrayList<>();
            while (rows.next()) {
                found.add(reader.read(rows));
            }
            return found;
        }
    }

    public <T> Optional<T> first(String query, Row<T> reader, @Nullable Object... values) throws SQLException {
        try (ResultSet rows = bind(query, values).executeQuery()) {
            return rows.next() ? Optional.ofNullable(reader.read(rows)) : Optional.empty();
        }
    }

    private PreparedStatement bind(String text, @Nullable Object[] values) throws SQLException {
        PreparedStatement statement = prepared.get(text);
        if (statement == null) {
            statement = connection.prepareStatement(text);
            prepared.put(text, statement);
        }
        for (int i = 0; i < values.length; i++) {
            Object value = values[i];
            if (value instanceof Instant time) {
                statement.setLong(i + 1, time.toEpochMilli());
            } else if (value instanceof String string) {
                // PostgreSQL's text cannot hold NUL. JSON escapes it, so stored events lose nothing.
                statement.setString(i + 1, string.replace('\0', '\uFFFD'));
            } else {
                statement.setObject(i + 1, value);
            }
        }
        return statement;
    }

    @Override
    public void close() throws SQLException {
        try (connection) {
            for (PreparedStatement statement : prepared.values()) {
                statement.close();
            }
        }
    }
}
