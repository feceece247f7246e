package dev.bridle.tool.builtin;

import static dev.bridle.testing.BridleProcess.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bridle.tool.Sleeper;
import dev.bridle.tool.TestTools;
import dev.bridle.tool.ToolResult;
import io.smallrye.mutiny.subscription.Cancellable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds with the sandbox and without it. */
class BashToolTest {
    @TempDir
    Path root;

    private final Sleeper sleeper = new Sleeper();

    @ParameterizedTest
    @ValueSource(strings = {"off", "required"})
    void givesOutputAndStatus(String sandbox) throws IOException {
        TestTools tools = tools(sandbox);
        Map.of(
                        "echo out; echo err >&2; printf 你好; exit 3", "out\nerr\n你好\n[command exited with code 3]",
                        "true", "(no output)",
                        "cat; pwd", root.toRealPath() + "\n",
                        "yes | head -1", "y\n",
                        "printf 'a\\377b'", "a\uFFFDb",
                        "echo last; kill -9 $$", "last\n[command exited with code 137]")
                .forEach((command, expected) -> assertThat(tools.run("bash", "command", command))
                        .as(command)
                        .isEqualTo(ToolResult.of(expected)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"off", "required"})
    void returnsWhenItsShellExitsAndLeavesNothing(String sandbox) {
        String command = sleeper.family() + " & echo started";
        assertThat(tools(sandbox).run("bash", "command", command).content()).isEqualTo("started\n");
        sleeper.awaitRunning(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"off", "required"})
    void aTimeoutKeepsTheOutputAndEndsEveryProcess(String sandbox) {
        ToolResult result =
                tools(sandbox).run("bash", "command", "echo before; trap '' TERM; " + sleeper.family(), "timeout", 2);
        assertThat(result).isEqualTo(ToolResult.error("before\n[command timed out after 2 s, and was stopped]"));
        sleeper.awaitRunning(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"off", "required"})
    void aCancelEndsEveryProcess(String sandbox) {
        Cancellable call = start(tools(sandbox), "env -i " + sleeper.command() + " & " + sleeper.family());
        sleeper.awaitRunning(5);
        call.cancel();
        sleeper.awaitRunning(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"off", "required"})
    void aCancelWhileTheCommandStartsIsNotLost(String sandbox) throws InterruptedException {
        TestTools tools = tools(sandbox);
        for (int delay = 0; delay < 20; delay++) {
            Cancellable call = start(tools, sleeper.command());
            Thread.sleep(delay);
            call.cancel();
        }
        tools.run("bash", "command", "sleep 0.3");
        sleeper.awaitRunning(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"off", "required"})
    void inheritsOnlyTheVariablesThatAreNamed(String sandbox) {
        Map<String, String> own = Map.of("PATH", System.getenv("PATH"), "ODD_NAME", "private", "WANTED", "yes");
        TestTools tools =
                TestTools.in(root, Map.of("bridle.sandbox", sandbox, "bridle.bash.environment", "WANTED"), own);
        assumeTrue(tools.sandbox().refusal().isEmpty());
        assertThat(tools.run("bash", "command", "env").content())
                .contains("WANTED=yes")
                .doesNotContain("ODD_NAME", "BRIDLE");
    }

    @Test
    void aFloodKeepsItsHeadItsTailAndItsStatus() {
        StringBuilder live = new StringBuilder();
        ToolResult result = run(tools("off"), "echo first; yes | head -c 30000000; echo last; exit 1", live::append);
        assertThat(result.content())
                .hasSizeLessThanOrEqualTo(50_000)
                .startsWith("first\n")
                .containsOnlyOnce("characters truncated")
                .endsWith("last\n[command exited with code 1]");
        assertThat(result.fullChars()).isEqualTo(30_000_011);
        assertThat(live.toString()).hasSizeLessThan(300_000).endsWith("[live output stops here]\n");
    }

    @Test
    void outputIsLiveAndASecretSplitAcrossPiecesIsMasked() {
        TestTools tools = tools("off");
        tools.secrets().add("configured-key-0123456789");
        StringBuilder live = new StringBuilder();
        String command = "printf 'k=configured-'; until [ -e seen ]; do sleep 0.02; done; echo key-0123456789 end";
        ToolResult result = run(tools, command, piece -> {
            live.append(piece);
            root.resolve("seen").toFile().mkdir();
        });
        assertThat(live.toString()).isEqualTo("k=con[masked] end\n").isEqualTo(result.content());
    }

    @Test
    void aLineThatCannotBePassedOnIsRefused() {
        TestTools tools = tools("off");
        assertThat(tools.run("bash", "command", "#".repeat(127_000)).isError()).isFalse();
        assertThat(tools.run("bash", "command", "#".repeat(129_000)).content()).contains("'command' is longer");
        assertThat(tools.run("bash", "command", "true\0false").content()).contains("NUL");
    }

    private TestTools tools(String sandbox) {
        TestTools tools = TestTools.in(root, Map.of("bridle.sandbox", sandbox));
        assumeTrue(tools.sandbox().refusal().isEmpty(), tools.sandbox().detail());
        return tools;
    }

    private static Cancellable start(TestTools tools, String command) {
        return tools.toolbox()
                .run(TestTools.call("bash", "command", command), tools.context(text -> {}))
                .subscribe()
                .with(result -> {});
    }

    private static ToolResult run(TestTools tools, String command, Consumer<String> live) {
        return tools.toolbox()
                .run(TestTools.call("bash", "command", command), tools.context(live))
                .await()
                .atMost(PATIENCE);
    }
}
