package dev.bridle.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bridle.config.StoreSettings;
import dev.bridle.config.TestSettings;
import io.agroal.pool.wrapper.ResultSetWrapper;
import io.smallrye.mutiny.Uni;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DatabaseTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(TestDatabases.class)
    void aFailingWriteTakesNoneOfItsGroupWithIt(TestDatabases kind) {
        try (Database database = kind.open(folder)) {
            List<Uni<Integer>> writes = IntStream.range(0, 200)
                    .mapToObj(i -> database.write(sql -> sql.update("INSERT INTO texts VALUES (?, '')", "h" + i % 150))
                            .onFailure()
                            .recoverWithItem(0))
                    .toList();

            List<Integer> changed = Uni.join().all(writes).andFailFast().await().indefinitely();

            assertThat(changed).filteredOn(rows -> rows == 1).hasSize(150);
            assertThat(database.read(sql -> sql.list("SELECT hash FROM texts", row -> row.getString(1)))
                            .await()
                            .indefinitely())
                    .hasSize(150);
        }
    }

    @ParameterizedTest
    @EnumSource(TestDatabases.class)
    void thePoolDoesNotTrackTheResultsOfAKeptStatement(TestDatabases kind) {
        try (Database database = kind.open(folder)) {
            List<Boolean> tracked = database.write(sql -> sql.list("SELECT 1", row -> row instanceof ResultSetWrapper))
                    .await()
                    .indefinitely();

            assertThat(tracked).containsExactly(false);
        }
    }

    @ParameterizedTest
    @EnumSource(TestDatabases.class)
    void aDatabaseFromANewerReleaseIsRefusedUntouched(TestDatabases kind) throws Exception {
        StoreSettings settings = TestSettings.of(StoreSettings.class, kind.settings(folder));
        try (Database database = Database.open(settings)) {
            database.write(sql -> sql.update("UPDATE flyway_schema_history SET version = '99' WHERE version = '1'"))
                    .await()
                    .indefinitely();
        }
        Path file = folder.resolve("bridle.db");
        byte[] before = Files.exists(file) ? Files.readAllBytes(file) : null;

        assertThatThrownBy(() -> Database.open(settings)).hasMessageContaining("format 99, from a newer release");

        assertThat(Files.exists(file) ? Files.readAllBytes(file) : null).isEqualTo(before);
    }
}
