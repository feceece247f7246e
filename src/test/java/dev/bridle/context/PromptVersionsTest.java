package dev.bridle.context;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.bridle.config.ContextSettings;
import dev.bridle.config.TestSettings;
import dev.bridle.store.Database;
import dev.bridle.store.TestDatabases;
import dev.bridle.telemetry.Secrets;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PromptVersionsTest {
    @ParameterizedTest
    @EnumSource
    void versionsOutliveARestartAndCanBeCompared(TestDatabases kind, @TempDir Path folder) {
        try (Database database = kind.open(folder)) {
            Map<String, String> first = Map.of("bridle.agents.default.prompt", "Greet.\nBe brief.\nSign off.");
            PromptVersion old = versions(database, first)
                    .current("default")
                    .await()
                    .indefinitely()
                    .version();
            assertThat(versions(database, first)
                            .current("default")
                            .await()
                            .indefinitely()
                            .version())
                    .isEqualTo(old);

            PromptVersions today = versions(
                    database,
                    Map.of(
                            "bridle.agents.default.prompt", "Greet.\nBe thorough.\nSign off.\nSmile.",
                            "bridle.agents.default.candidate.text", "Just answer.",
                            "bridle.agents.default.candidate.weight", "10"));
            PromptVersion main = today.current("default").await().indefinitely().version();

            assertThat(today.list().await().indefinitely())
                    .extracting(PromptVersions.Listed::id, PromptVersions.Listed::weight)
                    .hasSize(3)
                    .contains(tuple(old.id(), 0), tuple(main.id(), 90));
            assertThat(today.compare(old.id(), main.id()).await().indefinitely().diff())
                    .isEqualTo(" Greet.\n-Be brief.\n+Be thorough.\n Sign off.\n+Smile.");
            assertThatThrownBy(() -> today.get("default-0").await().indefinitely())
                    .hasMessageContaining("no prompt version 'default-0'");
        }
    }

    private static PromptVersions versions(Database database, Map<String, String> settings) {
        return new PromptVersions(
                new Agents(TestSettings.of(ContextSettings.class, settings)), database, new Secrets());
    }
}
