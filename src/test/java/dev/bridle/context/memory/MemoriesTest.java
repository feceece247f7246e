package dev.bridle.context.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bridle.context.memory.Memories.Memory;
import dev.bridle.store.Database;
import dev.bridle.store.TestDatabases;
import dev.bridle.telemetry.Secrets;
import io.smallrye.mutiny.Uni;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MemoriesTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void eachUserKeepsAndForgetsTheirOwnNotesInOrder(TestDatabases kind) {
        try (Database database = kind.open(folder)) {
            Memories memories = new Memories(database, new Secrets());
            Memory tea = await(memories.remember("ada", "Likes tea."));
            await(memories.remember("ada", "Works late."));
            await(memories.remember("bob", "Likes coffee."));

            assertThat(await(memories.remember("ada", " Likes tea.\r\n"))).isEqualTo(tea);
            assertThatThrownBy(() -> await(memories.forget("bob", tea.id())))
                    .hasMessageContaining("no remembered note");
            assertThat(await(memories.list("ada")))
                    .extracting(Memory::text)
                    .containsExactly("Likes tea.", "Works late.");

            await(memories.forget("ada", tea.id()));
            await(memories.forgetAll("bob"));

            assertThat(await(memories.list("ada"))).extracting(Memory::text).containsExactly("Works late.");
            assertThat(await(memories.list("bob"))).isEmpty();
        }
    }

    @Test
    void aFullMemoryRefusesAndLosesNothing() {
        try (Database database = TestDatabases.SQLITE.open(folder)) {
            Memories memories = new Memories(database, new Secrets());
            for (int i = 0; i < 10; i++) {
                await(memories.remember("ada", String.valueOf(i).repeat(Memories.MAX_NOTE_CHARS)));
            }

            assertThatThrownBy(() -> await(memories.remember("ada", "One more.")))
                    .hasMessageContaining("20000 characters");
            assertThatThrownBy(() -> await(memories.remember("bob", " "))).hasMessageContaining("1 to 2000");
            assertThat(await(memories.list("ada"))).hasSize(10);
        }
    }

    private static <T> T await(Uni<T> result) {
        return result.await().indefinitely();
    }
}
