package dev.bridle.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bridle.testing.BridleProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;

/** The program on a real pseudo-terminal, which util-linux's {@code script} provides. */
final class Pty {
    static final String CTRL_C = "\003";
    static final String CTRL_D = "\004";

    private final Path output;
    private final Process process;
    private int seenUpTo;

    Pty(BridleProcess bridle, String... arguments) throws IOException {
        assumeTrue(
                System.getProperty("os.name").equals("Linux") && Files.isExecutable(Path.of("/usr/bin/script")),
                "needs util-linux's script");
        ProcessBuilder builder = bridle.command(arguments);
        String quoted = builder.command().stream()
                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "));
        output = Files.createTempFile(bridle.home(), ".screen", "");
        builder.environment().put("TERM", "xterm");
        // A build that runs in the background hands down an ignored SIGINT.
        process = bridle.launch(builder.command("script", "-qfec", "exec env --default-signal " + quoted, "/dev/null")
                .redirectErrorStream(true)
                .redirectOutput(output.toFile()));
    }

    Pty type(String keys) throws IOException {
        process.getOutputStream().write(keys.getBytes(UTF_8));
        process.getOutputStream().flush();
        return this;
    }

    /** Waits until each text has appeared, after the one before it. */
    Pty expect(String... texts) {
        for (String text : texts) {
            await().atMost(BridleProcess.PATIENCE)
                    .until(() -> !process.isAlive() || screen().indexOf(text, seenUpTo) >= 0);
            assertThat(screen().substring(seenUpTo)).contains(text);
            seenUpTo = screen().indexOf(text, seenUpTo) + text.length();
        }
        return this;
    }

    /** All that the terminal was sent, but for colours. */
    String screen() {
        try {
            return new String(Files.readAllBytes(output), UTF_8)
                    .replaceAll("\\e\\[\\d+m", "")
                    .replace("\r\n", "\n");
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    int exitCode() {
        return BridleProcess.exitCode(process);
    }
}
