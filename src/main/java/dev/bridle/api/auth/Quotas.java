package dev.bridle.api.auth;

import dev.bridle.config.QuotaSettings;
import dev.bridle.model.Models;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.TokenUsage;
import dev.bridle.session.Admission;
import dev.bridle.session.Caller;
import dev.bridle.store.Database;
import dev.bridle.store.Sql;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The limits that hold across nodes, and so live in the database. A limit that is not set costs no statement. */
@Singleton
public final class Quotas implements Admission {
    private static final Logger LOG = Logger.getLogger(Quotas.class);

    /** How long an admitted prompt holds its place if it is never committed. */
    private static final Duration CLAIM_LIFE = Duration.ofSeconds(5);

    private final QuotaSettings limits;
    private final Database database;
    private final Clock clock;
    private final boolean hasBudget;

    @Inject
    Quotas(QuotaSettings limits, Database database) {
        this(limits, database, Clock.systemUTC());
    }

    Quotas(QuotaSettings limits, Database database, Clock clock) {
        this.limits = limits;
        this.database = database;
        this.clock = clock;
        this.hasBudget = limits.dailyTokens().isPresent() || limits.dailyCost().isPresent();
    }

    @Override
    public Uni<Void> admitPrompt(Caller caller, String sessionId) {
        if (limits.runs().isEmpty()) {
            return admitCall(caller);
        }
        return decide(caller.user(), sql -> {
            Optional<Rejected> spent = checkBudget(sql, caller.user());
            return spent.isPresent() ? spent : claimRun(sql, caller.user(), sessionId);
        });
    }

    @Override
    public Uni<Void> admitRun(String user) {
        return hasBudget
                ? decide(user, sql -> checkBudget(sql, user))
                : Uni.createFrom().voidItem();
    }

    @Override
    public Uni<Void> admitResult(String user, String sessionId) {
        return limits.runs().isEmpty()
                ? Uni.createFrom().voidItem()
                : decide(user, sql -> claimRun(sql, user, sessionId));
    }

    /** Admits a model call outside any session. */
    public Uni<Void> admitCall(Caller caller) {
        return admitRun(caller.user());
    }

    @Override
    public void checkModel(Caller caller, String model) {
        if (!mayPick(model)) {
            throw new Rejected(
                    Rejected.Kind.FORBIDDEN,
                    "MODEL_NOT_ALLOWED",
                    "The model '" + model + "' is not allowed here. Pick one of: "
                            + String.join(", ", limits.allowedModels().orElse(List.of())) + ".");
        }
    }

    public boolean mayPick(String model) {
        return model.equals(Models.DEFAULT)
                || limits.allowedModels()
                        .map(allowed -> allowed.stream().anyMatch(entry -> covers(entry.strip(), model)))
                        .orElse(true);
    }

    @Override
    public boolean keepsBudget() {
        return hasBudget;
    }

    @Override
    public void charge(String user, @Nullable TokenUsage usage, @Nullable Double cost) {
        if (hasBudget) {
            database.write(user, sql -> add(sql, user, TokenUsage.spent(usage), cost == null ? 0 : cost))
                    .subscribe()
                    .with(rows -> {}, problem -> LOG.warnf("Usage was not recorded: %s", problem.getMessage()));
        }
    }

    /** Runs as a write: it then follows the charges before it, and holds the user's row against other nodes. */
    private Uni<Void> decide(String user, Sql.Work<Optional<Rejected>> check) {
        return database.write(user, sql -> {
                    add(sql, user, 0, 0);
                    return check.run(sql);
                })
                .invoke(refusal -> {
                    if (refusal.isPresent()) {
                        throw refusal.get();
                    }
                })
                .replaceWithVoid();
    }

    /** Adds to today's figures, which replace those of an earlier day. */
    private int add(Sql sql, String user, long tokens, double cost) throws SQLException {
        return sql.update("""
                INSERT INTO user_usage AS old (user_name, epoch_day, tokens, cost) VALUES (?, ?, ?, ?)
                ON CONFLICT (user_name) DO UPDATE SET
                    tokens = excluded.tokens + CASE WHEN old.epoch_day < excluded.epoch_day THEN 0 ELSE old.tokens END,
                    cost = excluded.cost + CASE WHEN old.epoch_day < excluded.epoch_day THEN 0 ELSE old.cost END,
                    epoch_day = CASE WHEN old.epoch_day < excluded.epoch_day THEN excluded.epoch_day ELSE old.epoch_day END
                """, user, LocalDate.now(clock).toEpochDay(), tokens, cost);
    }

    private Optional<Rejected> checkBudget(Sql sql, String user) throws SQLException {
        record Spent(long tokens, double cost) {}
        Spent spent = sql.first(
                        "SELECT tokens, cost FROM user_usage WHERE user_name = ?",
                        row -> new Spent(row.getLong(1), row.getDouble(2)),
                        user)
                .orElseThrow();
        return limits.dailyTokens()
                .filter(limit -> spent.tokens() >= limit)
                .map(limit -> limit + " tokens")
                .or(() -> limits.dailyCost()
                        .filter(limit -> spent.cost() >= limit)
                        .map(limit -> limit + " in cost"))
                .map(limit -> overLimit(
                        "DAILY_LIMIT", "You have used your daily limit of " + limit + ". It resets at 00:00 UTC."));
    }

    /**
     * The claim covers the moment between this answer and the prompt's commit, in which the session still is idle. A run that
     * waits only for its client holds no place, since a client may want no more than the call.
     */
    private Optional<Rejected> claimRun(Sql sql, String user, String sessionId) throws SQLException {
        Instant now = clock.instant();
        sql.update("DELETE FROM run_claims WHERE user_name = ? AND claimed_at < ?", user, now.minus(CLAIM_LIFE));
        List<String> busy = sql.list("""
                SELECT id FROM sessions WHERE status <> 'idle' AND kind <> 'subagent' AND user_name = ?
                    AND (status = 'running' OR waiting IS NULL
                        OR waiting LIKE '%","kind":"approval","name":%' OR waiting LIKE '%","kind":"agent","name":%')
                UNION
                SELECT s.id FROM run_claims c JOIN sessions s ON s.id = c.session_id AND s.last_seq = c.last_seq
                WHERE c.user_name = ?
                """, row -> row.getString(1), user, user);
        int limit = limits.runs().orElseThrow();
        if (busy.size() >= limit && !busy.contains(sessionId)) {
            return Optional.of(overLimit(
                    "TOO_MANY_RUNS", "You may have " + limit + " run(s) at once. Wait for one to end, or cancel it."));
        }
        sql.update(
                "INSERT INTO run_claims SELECT user_name, id, last_seq, ? FROM sessions WHERE id = ?", now, sessionId);
        return Optional.empty();
    }

    /** A comma would add a second model to the chain, which {@code provider/*} does not cover. */
    private static boolean covers(String entry, String model) {
        return entry.endsWith("/*")
                ? model.startsWith(entry.substring(0, entry.length() - 1)) && !model.contains(",")
                : entry.equals(model);
    }

    static Rejected overLimit(String code, String message) {
        return new Rejected(Rejected.Kind.OVER_LIMIT, code, message);
    }
}
