package dev.bridle.tool.mcp;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bridle.testing.BridleProcess;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The MCP servers that tests run. A test is skipped where Node or the npm package is missing. */
public final class TestServers {
    private TestServers() {}

    /** An entry of the MCP file, for a server under {@code @modelcontextprotocol}. */
    public static Map<String, Object> official(String name, String... arguments) {
        return entry(scriptOf(name), arguments);
    }

    public static Map<String, Object> unruly() {
        return entry(Path.of("src/test/resources/mcp/unruly-server.mjs").toAbsolutePath());
    }

    /** Whether any of these processes, given as the unruly server's {@code pids} gives them, still runs. */
    public static boolean anyRuns(String pids) {
        return Arrays.stream(pids.split(" ", -1)).anyMatch(pid -> {
            try {
                // A zombie has ended, and in a container nobody may ever collect it.
                return !Files.readString(Path.of("/proc", pid, "stat")).contains(") Z ");
            } catch (IOException gone) {
                return false;
            }
        });
    }

    /** The server has no setting for its address, so a preloaded line keeps it on loopback. */
    static Process everythingOverHttp(int port, Path folder) throws IOException {
        Path onLoopback = Files.writeString(folder.resolve("loopback.cjs"), """
                const { prototype } = require('node:net').Server, { listen } = prototype;
                prototype.listen = function (port, ready) { return listen.call(this, port, '127.0.0.1', ready); };
                """);
        ProcessBuilder node = new ProcessBuilder(
                        "node",
                        "-r",
                        onLoopback.toString(),
                        scriptOf("server-everything").toString(),
                        "streamableHttp")
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD);
        node.environment().put("PORT", String.valueOf(port));
        Process server = node.start();
        await().atMost(BridleProcess.PATIENCE)
                .ignoreExceptions()
                .untilAsserted(() -> new Socket(InetAddress.getLoopbackAddress(), port).close());
        return server;
    }

    static Path scriptOf(String name) {
        Path script = Path.of("node_modules/@modelcontextprotocol", name, "dist/index.js");
        assumeTrue(Files.exists(script), "npm install has not been run");
        return script.toAbsolutePath();
    }

    private static Map<String, Object> entry(Path script, String... arguments) {
        assumeTrue(
                Arrays.stream(System.getenv("PATH").split(":", -1))
                        .anyMatch(folder -> Files.exists(Path.of(folder, "node"))),
                "Node is not installed");
        List<String> args = Stream.concat(Stream.of(script.toString()), Stream.of(arguments))
                .toList();
        return Map.of("command", "node", "args", args, "env", Map.of("GREETING", "hello"));
    }
}
