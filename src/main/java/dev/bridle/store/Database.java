package dev.bridle.store;

import dev.bridle.config.StoreSettings;
import dev.bridle.schema.Rejected;
import io.agroal.api.AgroalDataSource;
import io.smallrye.mutiny.Uni;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * SQLite or PostgreSQL behind two methods. Statements are written in the SQL that both accept. Results arrive on the
 * store's own threads, so a subscriber must not block; a database failure is a {@link Rejected} with the code
 * {@value #UNAVAILABLE}.
 */
public final class Database implements AutoCloseable {
    public static final String UNAVAILABLE = "STORE_UNAVAILABLE";
    static final int READERS = 4;

    private final AgroalDataSource source;
    private final boolean postgres;
    private final Path dataDir;
    private final Writer writer;
    private final Queue<Sql> keptForReaders = new ConcurrentLinkedQueue<>();
    private final ExecutorService readers =
            Executors.newFixedThreadPool(READERS, task -> daemon(task, "bridle-reader"));

    private Database(AgroalDataSource source, boolean postgres, Path dataDir) {
        this.source = source;
        this.postgres = postgres;
        this.dataDir = dataDir;
        this.writer = new Writer(source, postgres ? "BEGIN" : "BEGIN IMMEDIATE");
    }

    /** Connects, and brings the schema up to date. */
    public static Database open(StoreSettings settings) {
        AgroalDataSource source = DataSources.create(settings);
        boolean postgres = settings.databaseUrl().isPresent();
        try {
            Migrations.apply(source, settings);
        } catch (RuntimeException e) {
            source.close();
            throw e;
        }
        return new Database(source, postgres, settings.dataDir());
    }

    public boolean isPostgres() {
        return postgres;
    }

    public Path dataDir() {
        return dataDir;
    }

    public <T> Uni<T> read(Sql.Work<T> work) {
        return Uni.createFrom()
                .emitter(result -> readers.execute(() -> {
                    T value;
                    try {
                        value = onReader(work);
                    } catch (SQLException e) {
                        result.fail(unavailable(e));
                        return;
                    } catch (RuntimeException e) {
                        result.fail(e);
                        return;
                    }
                    result.complete(value);
                }));
    }

    /** Runs the work in a transaction, and answers once that is committed. */
    public <T> Uni<T> write(Sql.Work<T> work) {
        return write("", work);
    }

    /** As {@link #write(Sql.Work)}, for work that locks the row with this key: nodes lock in one order. */
    public <T> Uni<T> write(String lockKey, Sql.Work<T> work) {
        return Uni.createFrom().emitter(result -> writer.submit(lockKey, work, result));
    }

    /** Whether a write has just failed through the database's fault, as on a full disk. */
    public boolean isFailing() {
        return writer.failedWithin(Duration.ofSeconds(2));
    }

    /** A connection of the caller's own, to be closed by it. */
    public Connection connect() throws SQLException {
        return source.getConnection();
    }

    @Override
    public void close() {
        writer.close();
        readers.shutdown();
        source.close();
    }

    /** A connection to SQLite cannot go stale, so readers keep theirs, with the statements that they prepared. */
    private <T> T onReader(Sql.Work<T> work) throws SQLException {
        Sql kept = keptForReaders.poll();
        Sql sql = kept == null ? new Sql(source.getConnection()) : kept;
        boolean keeps = false;
        try {
            T value = work.run(sql);
            keeps = !postgres;
            return value;
        } finally {
            if (keeps) {
                keptForReaders.add(sql);
            } else {
                sql.close();
            }
        }
    }

    static Rejected unavailable(SQLException cause) {
        return new Rejected(Rejected.Kind.UNAVAILABLE, UNAVAILABLE, "The database failed: " + firstLine(cause));
    }

    static String firstLine(Exception problem) {
        return String.valueOf(problem.getMessage()).strip().lines().findFirst().orElse("");
    }

    static Thread daemon(Runnable task, String name) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }
}
