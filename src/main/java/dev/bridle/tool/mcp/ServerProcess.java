package dev.bridle.tool.mcp;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A server's process, in a process group of its own, beside a watchdog that ends that group. The watchdog acts when
 * its input closes, and the kernel closes that however Bridle ends, {@code kill -9} included.
 */
record ServerProcess(Process server, Process watchdog) {
    private static final String WATCHDOG = """
            read -r pid || exit
            read -r nothing
            kill -s TERM -- "-$pid" || kill -s TERM "$pid" || exit
            sleep 1
            kill -s KILL -- "-$pid" || kill -s KILL "$pid"
            """;

    /** A server sees none of Bridle's keys unless its entry names them. */
    private static final Set<String> INHERITED =
            Set.of("PATH", "HOME", "USER", "LOGNAME", "SHELL", "LANG", "TZ", "TMPDIR");

    static ServerProcess start(ServerAddress.Stdio address) throws IOException {
        Process watchdog = inOwnGroup(List.of("/bin/sh", "-c", WATCHDOG, "bridle-mcp-watchdog"))
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD)
                .start();
        ProcessBuilder builder =
                inOwnGroup(address.command()).directory(address.folder().toFile());
        builder.environment().putAll(address.environment());
        try {
            Process server = builder.start();
            watchdog.getOutputStream().write((server.pid() + "\n").getBytes(StandardCharsets.US_ASCII));
            watchdog.getOutputStream().flush();
            return new ServerProcess(server, watchdog);
        } catch (IOException e) {
            watchdog.destroy();
            throw e;
        }
    }

    /** Returns at once: the group gets SIGTERM now, and SIGKILL a second later. */
    void end() {
        server.descendants().forEach(ProcessHandle::destroy);
        try {
            watchdog.getOutputStream().close();
        } catch (IOException e) {
            server.destroyForcibly();
        }
    }

    /** Without {@code setsid}, as on macOS, the watchdog reaches only the server itself. */
    private static ProcessBuilder inOwnGroup(List<String> command) {
        List<String> line = new ArrayList<>(command);
        setsid().ifPresent(program -> line.add(0, program));
        ProcessBuilder builder = new ProcessBuilder(line);
        builder.environment().keySet().retainAll(INHERITED);
        return builder;
    }

    private static Optional<String> setsid() {
        return Stream.of("/usr/bin/setsid", "/bin/setsid")
                .filter(program -> Files.isExecutable(Path.of(program)))
                .findFirst();
    }
}
