package dev.bridle.tool.mcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bridle.config.McpSettings;
import dev.bridle.config.TestSettings;
import dev.bridle.schema.Block;
import dev.bridle.schema.Json;
import dev.bridle.telemetry.Secrets;
import dev.bridle.telemetry.SpanParent;
import dev.bridle.testing.BridleProcess;
import dev.bridle.testing.Ports;
import dev.bridle.tool.Tool;
import dev.bridle.tool.ToolContext;
import dev.bridle.tool.ToolResult;
import dev.bridle.tool.Workspace;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class McpServersTest {
    private static final Duration PATIENCE = BridleProcess.PATIENCE;

    private final List<String> output = new CopyOnWriteArrayList<>();
    private final List<Process> started = new ArrayList<>();

    @TempDir
    Path folder;

    private McpServers servers;

    @AfterEach
    void stop() {
        Optional.ofNullable(servers).ifPresent(McpServers::close);
        started.forEach(Process::destroyForcibly);
    }

    @Test
    void theOfficialServersWorkOverStdioBesideOnesThatAreDown() throws IOException {
        configure(
                PATIENCE,
                Map.of(
                        "all", TestServers.official("server-everything"),
                        "files", TestServers.official("server-filesystem", folder.toString()),
                        "missing", Map.of("command", "./no-such-program"),
                        "down", Map.of("url", "http://127.0.0.1:" + Ports.free() + "/mcp")));

        assertThat(names())
                .contains("all__echo", "files__write_file")
                .allMatch(name -> name.matches("(all|files)__.*"));
        assertThat(call("all__echo", Map.of("message", "héllo\n世界")).content()).isEqualTo("Echo: héllo\n世界");
        assertThat(call("all__get-tiny-image", Map.of()).blocks())
                .singleElement()
                .isInstanceOf(Block.Image.class);
        assertThat(call("all__get-resource-links", Map.of("count", 1)).content())
                .contains("[resource demo://");
        assertThat(Json.parse(call("all__get-env", Map.of()).content()).fieldNames())
                .toIterable()
                .contains("GREETING")
                .isSubsetOf("GREETING", "PATH", "HOME", "USER", "LOGNAME", "SHELL", "LANG", "TZ", "TMPDIR");

        Path file = folder.resolve("a.txt");
        assertThat(call("files__write_file", Map.of("path", file.toString(), "content", "written"))
                        .isError())
                .isFalse();
        assertThat(file).hasContent("written");
        assertThat(call(
                                "files__read_text_file",
                                Map.of("path", folder.resolve("none.txt").toString()))
                        .isError())
                .isTrue();
    }

    @Test
    void aServerOverHttpIsFoundAgainAfterItRestarts() throws IOException {
        int port = Ports.free();
        Process first = serveOverHttp(port);
        configure(
                PATIENCE, Map.of("web", Map.of("type", "streamable-http", "url", "http://127.0.0.1:" + port + "/mcp")));
        assertThat(call("web__get-sum", Map.of("a", 2, "b", 3)).content()).contains("5");

        CompletableFuture<ToolResult> interrupted = start(
                        "web__trigger-long-running-operation", Map.of("duration", 600, "steps", 6_000))
                .subscribeAsCompletionStage();
        eventually(() -> output.contains("1 of 6000\n"));
        first.destroyForcibly().onExit().join();
        assertThat(interrupted)
                .succeedsWithin(PATIENCE)
                .extracting(ToolResult::content)
                .asString()
                .contains("effect is unknown");

        serveOverHttp(port);
        assertThat(call("web__echo", Map.of("message", "again")).content()).isEqualTo("Echo: again");
    }

    @Test
    void aServerThatDiesFailsItsCallAndIsRestartedWithNothingLeftBehind() throws IOException {
        configure(PATIENCE, Map.of("u", TestServers.unruly()));
        String first = call("u__pids", Map.of()).content();

        assertThat(call("u__crash", Map.of()).content()).contains("effect is unknown", "code 3", "out of cheese");

        String second = call("u__pids", Map.of()).content();
        assertThat(second).isNotEqualTo(first).matches(TestServers::anyRuns);
        servers.close();
        eventually(() -> !TestServers.anyRuns(first + " " + second));
    }

    @Test
    void aCancelReachesTheServerWhichServesOtherCallsMeanwhile() throws IOException {
        configure(PATIENCE, Map.of("u", TestServers.unruly()));
        Cancellable hanging = start("u__hang", Map.of()).subscribe().with(result -> {});
        eventually(() -> output.contains("hanging\n"));
        assertThat(call("u__cancelled", Map.of()).content()).isEqualTo("0");

        hanging.cancel();

        eventually(() -> call("u__cancelled", Map.of()).content().equals("1"));
    }

    @Test
    void namesSuitEveryVendorAndFollowTheServer() throws IOException {
        configure(PATIENCE, Map.of("u", TestServers.unruly()));

        assertThat(call(McpTool.nameOf("u", "odd.name"), Map.of()).content()).isEqualTo("odd");
        assertThat(List.of(McpTool.nameOf("u", "a.b"), McpTool.nameOf("u", "a/b"), McpTool.nameOf("u", "x".repeat(99))))
                .doesNotHaveDuplicates()
                .allMatch(name -> name.matches("[\\w-]{1,64}"));

        call("u__grow", Map.of());
        eventually(() -> names().contains("u__grown"));
    }

    @Test
    void aServerThatNeverAnswersDoesNotHoldUpARun() throws IOException {
        configure(Duration.ofMillis(100), Map.of("mute", Map.of("command", "sleep", "args", List.of(120))));

        assertThat(names()).isEmpty();
    }

    private void configure(Duration startWait, Map<String, ?> entries) throws IOException {
        Path file = Files.writeString(folder.resolve("mcp.json"), Json.write(Map.of("mcpServers", entries)));
        McpSettings settings = TestSettings.of(
                McpSettings.class,
                Map.of("bridle.mcp.file", file.toString(), "bridle.mcp.start-wait", startWait.toString()));
        servers = new McpServers(settings, new Variables(name -> Optional.empty(), new Secrets()));
    }

    private Process serveOverHttp(int port) throws IOException {
        Process server = TestServers.everythingOverHttp(port, folder);
        started.add(server);
        return server;
    }

    private List<Tool> tools() {
        return servers.tools(new Workspace("ada", folder, null)).await().atMost(PATIENCE);
    }

    private List<String> names() {
        return tools().stream().map(tool -> tool.spec().name()).toList();
    }

    private Uni<ToolResult> start(String name, Map<String, ?> input) {
        Tool tool = tools().stream()
                .filter(each -> each.spec().name().equals(name))
                .findFirst()
                .orElseThrow();
        return tool.call(
                Json.tree(input),
                new ToolContext(new Workspace("ada", folder, null), "session", output::add, SpanParent.none()));
    }

    private ToolResult call(String name, Map<String, ?> input) {
        return start(name, input).await().atMost(PATIENCE);
    }

    private static void eventually(Callable<Boolean> condition) {
        await().atMost(PATIENCE).until(condition);
    }
}
