package dev.bridle.api.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bridle.config.QuotaSettings;
import dev.bridle.config.TestSettings;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.TokenUsage;
import dev.bridle.session.Caller;
import dev.bridle.store.Database;
import dev.bridle.store.TestDatabases;
import io.smallrye.mutiny.Uni;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class QuotasTest {
    private static final Caller ADA = new Caller("ada", false);
    private static final Caller BO = new Caller("bo", false);
    private static final Instant EVENING = Instant.parse("2026-03-01T23:00:00Z");
    private static final String ADMITTED = "admitted";

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void aDaysTokensOrCostRunOutAndComeBack(TestDatabases kind) {
        Map<String, String> limits =
                Map.of("bridle.limits.user-daily-tokens", "100", "bridle.limits.user-daily-cost", "0.5");
        try (Database database = kind.open(folder)) {
            Quotas today = quotas(limits, database, EVENING);
            today.charge("ada", TokenUsage.of(50, 49), null);
            assertThat(outcome(today.admitCall(ADA))).isEqualTo(ADMITTED);
            today.charge("ada", TokenUsage.of(1, 0), null);
            assertThat(outcome(today.admitPrompt(ADA, "any"))).isEqualTo("DAILY_LIMIT");

            assertThat(outcome(today.admitCall(BO))).isEqualTo(ADMITTED);
            today.charge("bo", null, 0.5);
            assertThat(outcome(today.admitCall(BO))).isEqualTo("DAILY_LIMIT");

            Quotas tomorrow = quotas(limits, database, EVENING.plusSeconds(3600));
            assertThat(outcome(tomorrow.admitCall(ADA))).isEqualTo(ADMITTED);
        }
    }

    @ParameterizedTest
    @EnumSource
    void promptsThatComeAtOnceCannotExceedTheRuns(TestDatabases kind) {
        try (Database database = kind.open(folder)) {
            Quotas quotas = quotas(Map.of("bridle.limits.user-runs", "2"), database, EVENING);
            List<Uni<String>> prompts = IntStream.range(0, 8)
                    .mapToObj(i -> codeOf(quotas.admitPrompt(ADA, session(database, "s" + i))))
                    .toList();

            assertThat(Uni.join().all(prompts).andFailFast().await().indefinitely())
                    .containsOnly(ADMITTED, "TOO_MANY_RUNS")
                    .filteredOn(ADMITTED::equals)
                    .hasSize(2);
        }
    }

    @Test
    void aRunHoldsItsPlaceUntilItEndsAndItsSessionMayStillQueue() {
        Map<String, String> limits = Map.of("bridle.limits.user-runs", "1");
        try (Database database = TestDatabases.SQLITE.open(folder)) {
            Quotas quotas = quotas(limits, database, EVENING);
            String first = session(database, "first");
            String second = session(database, "second");
            assertThat(outcome(quotas.admitPrompt(ADA, first))).isEqualTo(ADMITTED);

            advance(database, first, "waiting");
            assertThat(outcome(quotas.admitPrompt(ADA, second))).isEqualTo("TOO_MANY_RUNS");
            assertThat(outcome(quotas.admitPrompt(ADA, first))).isEqualTo(ADMITTED);

            advance(database, first, "idle");
            assertThat(outcome(quotas.admitPrompt(ADA, second))).isEqualTo(ADMITTED);

            Quotas later = quotas(limits, database, EVENING.plusSeconds(60));
            assertThat(outcome(later.admitPrompt(ADA, first)))
                    .as("a prompt that was never committed")
                    .isEqualTo(ADMITTED);
        }
    }

    @Test
    void withoutLimitsTheDatabaseIsNotAsked() {
        Quotas quotas = quotas(Map.of(), null, EVENING);
        quotas.charge("ada", TokenUsage.of(1, 1), 1.0);
        assertThat(outcome(quotas.admitPrompt(ADA, "any"))).isEqualTo(ADMITTED);
        assertThat(quotas.mayPick("any/model")).isTrue();
    }

    @Test
    void usersPickOnlyListedModels() {
        Quotas quotas = quotas(Map.of("bridle.allowed-models", "fast, ollama/*"), null, EVENING);
        assertThat(List.of("default", "fast", "ollama/org/model")).allMatch(quotas::mayPick);
        assertThat(List.of("faster", "ollama2/model", "ollama/a,openai/b")).noneMatch(quotas::mayPick);
        assertThatThrownBy(() -> quotas.checkModel(ADA, "smart")).hasMessageContainingAll("smart", "fast");
    }

    private static Quotas quotas(Map<String, String> limits, Database database, Instant now) {
        return new Quotas(TestSettings.of(QuotaSettings.class, limits), database, Clock.fixed(now, ZoneOffset.UTC));
    }

    private static Uni<String> codeOf(Uni<Void> admission) {
        return admission
                .replaceWith(ADMITTED)
                .onFailure(Rejected.class)
                .recoverWithItem(refused -> refused.failure().code());
    }

    private static String outcome(Uni<Void> admission) {
        return codeOf(admission).await().indefinitely();
    }

    private static String session(Database database, String id) {
        database.write(sql -> sql.update("""
                        INSERT INTO sessions (id, user_name, kind, agent, created_at, updated_at)
                        VALUES (?, 'ada', 'chat', 'default', 0, 0)""", id)).await().indefinitely();
        return id;
    }

    private static void advance(Database database, String id, String status) {
        database.write(sql ->
                        sql.update("UPDATE sessions SET status = ?, last_seq = last_seq + 1 WHERE id = ?", status, id))
                .await()
                .indefinitely();
    }
}
