package dev.bridle.eval.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkspaceCopyTest {
    @Test
    void theCopyOfAReadOnlyFixtureCanBeChanged(@TempDir Path fixture) throws IOException {
        Path script = Files.createFile(fixture.resolve("run.sh"));
        Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("r-xr--r--"));
        WorkspaceCopy scratch = new WorkspaceCopy();
        try {
            Path copy = scratch.fill(new Listing(fixture, List.of(script))).resolve("run.sh");

            assertThat(Files.getPosixFilePermissions(copy)).isEqualTo(PosixFilePermissions.fromString("rwxr--r--"));
        } finally {
            scratch.delete();
        }
    }
}
