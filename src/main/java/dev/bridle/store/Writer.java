package dev.bridle.store;

import io.smallrye.mutiny.subscription.UniEmitter;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteErrorCode;

/**
 * The process's one writer. Whatever queued up during a commit goes into the next transaction together, so a lone write
 * waits for nobody and a crowd shares one commit. If a group fails before its commit, its members run again one by one,
 * so that one's fault is not another's and a lost race is not a failure. A failed commit is never repeated: it may have taken effect.
 */
final class Writer {
    private static final Logger LOG = Logger.getLogger(Writer.class);
    private static final int MAX_GROUP = 256;
    private static final String CONSTRAINT_STATE = "23";

    private record Job<T>(String lockKey, Sql.Work<T> work, UniEmitter<? super T> result) {
        /** Does the work, and gives the step that announces it after the commit. */
        Runnable run(Sql sql) throws SQLException {
            T value = work.run(sql);
            return () -> result.complete(value);
        }
    }

    private final DataSource source;
    private final String begin;
    private final BlockingQueue<Job<?>> queue = new LinkedBlockingQueue<>();
    private final ExecutorService thread =
            Executors.newSingleThreadExecutor(task -> Database.daemon(task, "bridle-writer"));
    private @Nullable Sql held;
    private volatile long failedAt;

    Writer(DataSource source, String begin) {
        this.source = source;
        this.begin = begin;
    }

    <T> void submit(String lockKey, Sql.Work<T> work, UniEmitter<? super T> result) {
        queue.add(new Job<>(lockKey, work, result));
        try {
            thread.execute(this::commitQueued);
        } catch (RejectedExecutionException e) {
            result.fail(Database.unavailable(new SQLException("it is closed")));
        }
    }

    private void commitQueued() {
        List<Job<?>> group = new ArrayList<>();
        if (queue.drainTo(group, MAX_GROUP) > 0) {
            group.sort(Comparator.comparing(Job::lockKey));
            commit(group, true);
        }
    }

    private void commit(List<Job<?>> group, boolean mayRepeat) {
        List<Runnable> announcements = new ArrayList<>(group.size());
        boolean atFault = false;
        try {
            Sql sql = begin();
            atFault = true;
            for (Job<?> job : group) {
                announcements.add(job.run(sql));
            }
            atFault = false;
            sql.update("COMMIT");
        } catch (SQLException | RuntimeException e) {
            rollBack();
            if (atFault && mayRepeat) {
                group.forEach(job -> commit(List.of(job), false));
            } else {
                noteFailure(e);
                Exception failure = e instanceof SQLException cause ? Database.unavailable(cause) : e;
                group.forEach(job -> job.result().fail(failure));
            }
            return;
        }
        announcements.forEach(Runnable::run);
    }

    boolean failedWithin(Duration time) {
        return System.currentTimeMillis() - failedAt < time.toMillis();
    }

    /** A broken constraint is the fault of one write, and says nothing about the database. */
    private void noteFailure(Exception problem) {
        if (problem instanceof SQLException cause
                && cause.getErrorCode() != SQLiteErrorCode.SQLITE_CONSTRAINT.code
                && !String.valueOf(cause.getSQLState()).startsWith(CONSTRAINT_STATE)) {
            failedAt = System.currentTimeMillis();
        }
    }

    private Sql begin() throws SQLException {
        if (held != null) {
            try {
                held.update(begin);
                return held;
            } catch (SQLException e) {
                LOG.debug("The writer's connection is stale", e);
                rollBack();
            }
        }
        held = new Sql(source.getConnection());
        held.update(begin);
        return held;
    }

    /** Also gives the connection back, so that the pool replaces a broken one. */
    private void rollBack() {
        if (held != null) {
            try (Sql sql = held) {
                held = null;
                sql.update("ROLLBACK");
            } catch (SQLException e) {
                LOG.debug("Nothing was left to roll back", e);
            }
        }
    }

    void close() {
        thread.execute(this::rollBack);
        thread.shutdown();
        try {
            thread.awaitTermination(5, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
