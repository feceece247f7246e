package dev.bridle.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bridle.testing.BridleProcess;
import dev.bridle.testing.BridleProcess.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfEnvironmentVariable;

/** Runs {@code bin/bridle} through a link, in a copy of the build whose path has a space. */
@DisabledIfEnvironmentVariable(named = "BRIDLE_EXECUTABLE", matches = ".+")
class LauncherIT {
    private static final Path APP = Path.of("target/quarkus-app");

    /** Says where it lives, writes the archive that it is asked for, or else prints its arguments. */
    private static final String PRINTING_JAVA = """
            #!/bin/sh
            case $* in
              *showSettings*) echo "    java.home = $JAVA_HOME" >&2; exit ;;
              *ArchiveClassesAtExit*) echo noise; echo "$$" >classes.jsa; exit %d ;;
            esac
            printf '%%s\\n' "$@"
            """;

    private final BridleProcess bridle = new BridleProcess();
    private final Path clone = bridle.workspace().resolve("my clone");
    private final Path link = bridle.home().resolve("bridle");

    @BeforeEach
    void install() throws IOException {
        Files.createDirectories(clone.resolve("bin"));
        Files.copy(Path.of("bin/bridle"), clone.resolve("bin/bridle"), StandardCopyOption.COPY_ATTRIBUTES);
        Files.createSymbolicLink(link, bridle.home().relativize(clone.resolve("bin/bridle")));
        Files.createDirectories(clone.resolve(APP).resolve("quarkus"));
        for (String part : List.of(
                "quarkus-run.jar",
                "quarkus/quarkus-application.dat",
                "quarkus/generated-bytecode.jar",
                "quarkus/transformed-bytecode.jar")) {
            Files.copy(APP.resolve(part), clone.resolve(APP).resolve(part));
        }
        for (String folder : List.of("app", "lib")) {
            Files.createSymbolicLink(
                    clone.resolve(APP).resolve(folder), APP.resolve(folder).toAbsolutePath());
        }
    }

    @AfterEach
    void close() {
        bridle.close();
    }

    @Test
    void theProgramRunsFromItsArchiveAndKeepsItsStreamsSignalsAndExitCodes() throws IOException {
        Path script = bridle.write("turns.yaml", """
                - toolCalls: [{name: write_file, input: {path: my clone/bin/bridle, content: exit}}]
                - toolCalls: [{name: write_file, input: {path: my clone/target/quarkus-app/quarkus/new.jar, content: x}}]
                - Done.
                """);
        Path loaded = bridle.home().resolve("loaded.txt");
        bridle.env("JAVA_HOME", System.getProperty("java.home"))
                .env("JAVA_OPTS", "-Xmx512m -Xlog:class+load:file=" + loaded)
                .env("BRIDLE_WORKSPACE", bridle.workspace())
                .env("BRIDLE_DATA_DIR", bridle.home().resolve("data"));

        Result run = run(
                "run",
                "Spoil the launcher.",
                "-Dbridle.permissions.allow=write_file",
                "-Dbridle.providers.play.dialect=scripted",
                "-Dbridle.providers.play.script=" + script,
                "-Dbridle.models.default=play/any");

        assertThat(run.exitCode()).as(run.err()).isZero();
        assertThat(run.out()).isEqualTo("Done.\n");
        assertThat(clone.resolve("bin/bridle")).hasSameTextualContentAs(Path.of("bin/bridle"));
        assertThat(clone.resolve(APP).resolve("quarkus/new.jar")).doesNotExist();
        assertThat(Files.readString(loaded)).contains("dev.bridle.cli.Main source: shared objects file");

        Path archive = archives().get(0);
        Files.delete(archive);
        Files.writeString(archive, "Not an archive. ".repeat(1000));
        assertThat(run("--version")).isEqualTo(new Result(0, "bridle " + BridleCommand.VERSION + "\n", ""));
        assertThat(run("run", "--help").out()).startsWith("Usage: bridle run");
        assertThat(run("--no-such-option").exitCode()).isEqualTo(2);

        Process server = bridle.launch(bridle.command().command(link.toString()));
        await().atMost(BridleProcess.PATIENCE)
                .ignoreExceptions()
                .until(() -> bridle.client().get("/q/health/ready").status() == 200);
        assertThat(server.info().command().orElseThrow()).endsWith("java");
        server.destroy();
        assertThat(BridleProcess.exitCode(server)).isIn(0, 143);
    }

    @Test
    void onlyAServerKeepsTheOptimizingCompiler() throws IOException {
        usePrintingJava("jdk", 0);

        assertThat(run("--config", "serve", "run", "two words", "*").out())
                .contains("TieredStopAtLevel")
                .endsWith("\n--config\nserve\nrun\ntwo words\n*\n");
        assertThat(run("--config", "my.yaml", "serve").out()).doesNotContain("TieredStopAtLevel");
        assertThat(run("-Da=b").out()).doesNotContain("TieredStopAtLevel");
    }

    @Test
    void eachBuildAndEachJdkGetsOneArchiveEvenFromTwoFirstRunsAtOnce() throws IOException {
        usePrintingJava("jdk", 0);
        Process other = bridle.launch(bridle.command().command(link.toString(), "run"));
        Result first = run("run");

        assertThat(BridleProcess.exitCode(other)).isZero();
        assertThat(archives()).hasSize(1);
        assertThat(first.out())
                .contains("SharedArchiveFile=" + archives().get(0))
                .doesNotContain("noise");
        String written = Files.readString(archives().get(0));
        assertThat(run("run")).isEqualTo(first);
        assertThat(archives().get(0)).hasContent(written);

        Files.writeString(clone.resolve(APP).resolve("quarkus-run.jar"), "another build");
        run("run");
        usePrintingJava("another jdk", 0);
        run("run");
        assertThat(archives()).hasSize(3);
    }

    @Test
    void theProgramStartsWithoutAnArchiveWhereNoneCanBeMade() throws IOException {
        usePrintingJava("jdk", 1);
        Result jvmRefuses = run("run");

        assertThat(jvmRefuses.out()).doesNotContain("SharedArchiveFile").endsWith("\nrun\n");
        assertThat(archives())
                .singleElement()
                .satisfies(marker -> assertThat(marker).isEmptyFile());

        // Permissions would not stop root from writing there.
        usePrintingJava("another jdk", 0);
        Files.move(clone.resolve(APP).resolve("quarkus"), clone.resolve("moved"));
        assertThat(run("run")).isEqualTo(new Result(0, jvmRefuses.out(), ""));
    }

    private void usePrintingJava(String folder, int exitCodeOfArchiving) {
        bridle.write(folder + "/bin/java", PRINTING_JAVA.formatted(exitCodeOfArchiving))
                .toFile()
                .setExecutable(true);
        bridle.env("JAVA_HOME", bridle.workspace().resolve(folder));
    }

    private List<Path> archives() throws IOException {
        try (Stream<Path> files = Files.list(clone.resolve(APP).resolve("quarkus"))) {
            return files.filter(file -> file.getFileName().toString().startsWith("classes-"))
                    .toList();
        }
    }

    private Result run(String... arguments) throws IOException {
        Path out = bridle.home().resolve("out");
        Path err = bridle.home().resolve("err");
        Process process = bridle.launch(bridle.command()
                .command(Stream.concat(Stream.of(link.toString()), Stream.of(arguments))
                        .toList())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile()));
        process.getOutputStream().close();
        return new Result(BridleProcess.exitCode(process), Files.readString(out), Files.readString(err));
    }
}
