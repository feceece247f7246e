package dev.bridle.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * The packaged program, in scratch folders and with a clean environment: the jar, or the native executable that
 * {@code BRIDLE_EXECUTABLE} names. {@link #start} serves on a free loopback port and {@link #run} runs a command.
 */
public final class BridleProcess implements AutoCloseable {
    /** How long any wait in this package lasts. It is generous, since it ends only a test that has failed. */
    public static final Duration PATIENCE = Duration.ofSeconds(90);

    public record Result(int exitCode, String out, String err) {}

    private final Path home = io(() -> Files.createTempDirectory("bridle-").toRealPath());
    private final int port = Ports.free();
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final Map<String, String> environment = new LinkedHashMap<>();
    private final List<Process> started = new ArrayList<>();
    private final Thread cleanUpAtExit = new Thread(this::cleanUp);
    private Process server;

    public BridleProcess() {
        Runtime.getRuntime().addShutdownHook(cleanUpAtExit);
        io(() -> Files.createDirectories(home.resolve("workspace")));
        set("bridle.workspace", home.resolve("workspace"));
        set("bridle.data-dir", home.resolve("data"));
        env("PATH", System.getenv("PATH"));
        env("HOME", home);
        env("LANG", "C.UTF-8");
        env("QUARKUS_HTTP_PORT", port);
    }

    /** A {@code -D} setting, for processes started from now on. */
    public BridleProcess set(String name, Object value) {
        settings.put(name, value.toString());
        return this;
    }

    public BridleProcess unset(String name) {
        settings.remove(name);
        return this;
    }

    public BridleProcess env(String name, Object value) {
        environment.put(name, value.toString());
        return this;
    }

    /** Configures the provider {@code mock}, and makes {@code mock/default} the default model. */
    public BridleProcess with(FakeProvider provider) {
        return set("bridle.providers.mock.dialect", "openai-chat")
                .set("bridle.providers.mock.base-url", provider.url())
                .set("bridle.providers.mock.api-key", FakeProvider.API_KEY)
                .set("bridle.models.default", FakeProvider.DEFAULT_MODEL);
    }

    public BridleProcess with(SpanSink sink) {
        return set("quarkus.otel.exporter.otlp.endpoint", sink.url())
                .set("quarkus.otel.exporter.otlp.protocol", "http/protobuf")
                .set("quarkus.otel.bsp.schedule.delay", "100ms");
    }

    /** Starts the server, always on the same port, and waits until it is ready. */
    public BridleProcess start() {
        server = launch(command()
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(logFile().toFile())));
        await().atMost(PATIENCE).ignoreExceptions().until(() -> !server.isAlive() || isReady());
        if (!server.isAlive()) {
            throw new AssertionError("The server ended with " + server.exitValue() + ":\n" + log());
        }
        return this;
    }

    /** Ends the server as a crash does. */
    public void kill() {
        exitCode(server.destroyForcibly());
    }

    /** Ends the server as an operator does, with SIGTERM, and waits for it. */
    public void stop() {
        server.destroy();
        exitCode(server);
    }

    public BridleProcess restart() {
        kill();
        return start();
    }

    /** Runs a command to its end, with nothing on its standard input. */
    public Result run(String... arguments) {
        return runWithInput("", arguments);
    }

    public Result runWithInput(String input, String... arguments) {
        return io(() -> {
            Path streams = Files.createTempDirectory(home, ".streams");
            Path in = Files.writeString(streams.resolve("in"), input);
            Path out = streams.resolve("out");
            Path err = streams.resolve("err");
            int code = exitCode(launch(command(arguments)
                    .redirectInput(in.toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile())));
            return new Result(code, Files.readString(out), Files.readString(err));
        });
    }

    /** The program with these arguments, not yet started. Its current folder is {@link #home}. */
    public ProcessBuilder command(String... arguments) {
        String executable = System.getenv().getOrDefault("BRIDLE_EXECUTABLE", "");
        List<String> line = new ArrayList<>();
        if (executable.isEmpty()) {
            line.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
            line.addAll(List.of("-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms128m"));
        } else {
            line.add(Path.of(executable).toAbsolutePath().toString());
        }
        settings.forEach((name, value) -> line.add("-D" + name + "=" + value));
        if (executable.isEmpty()) {
            line.add("-jar");
            line.add(Path.of("target/quarkus-app/quarkus-run.jar")
                    .toAbsolutePath()
                    .toString());
        }
        line.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(line).directory(home.toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        return builder;
    }

    /** Starts a process that {@link #close} ends. */
    public synchronized Process launch(ProcessBuilder builder) {
        Process process = io(builder::start);
        started.add(process);
        return process;
    }

    public ApiClient client() {
        return new ApiClient(url(), Map.of());
    }

    public String url() {
        return "http://127.0.0.1:" + port;
    }

    public int port() {
        return port;
    }

    public long pid() {
        return server.pid();
    }

    public Path home() {
        return home;
    }

    public Path workspace() {
        return Path.of(settings.getOrDefault("bridle.workspace", home.toString()));
    }

    /** Writes a file, named relative to the workspace or absolutely, with its folders. */
    public Path write(String name, String content) {
        Path file = workspace().resolve(name).normalize();
        io(() -> Files.createDirectories(file.getParent()));
        return io(() -> Files.writeString(file, content));
    }

    /** Copies a folder's files to a folder that is named as for {@link #write}. */
    public Path copy(Path folder, String name) {
        return io(() -> {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    write(name + "/" + folder.relativize(file), Files.readString(file));
                }
            }
            return workspace().resolve(name).normalize();
        });
    }

    /** All that the server has printed, over all its starts. */
    public String log() {
        return new String(io(() -> Files.readAllBytes(logFile())), UTF_8);
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(cleanUpAtExit);
        cleanUp();
    }

    public static int exitCode(Process process) {
        return process.onExit()
                .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join()
                .exitValue();
    }

    private boolean isReady() {
        return client().get("/q/health/ready").status() == 200;
    }

    private Path logFile() {
        return home.resolve("server.log");
    }

    private synchronized void cleanUp() {
        for (Process process : started) {
            List<ProcessHandle> children = process.descendants().toList();
            exitCode(process.destroyForcibly());
            children.forEach(ProcessHandle::destroyForcibly);
        }
        io(() -> {
            try (Stream<Path> files = Files.walk(home)) {
                files.sorted(Comparator.reverseOrder())
                        .forEach(file -> file.toFile().delete());
                return home;
            }
        });
    }

    interface Io<T> {
        T get() throws IOException;
    }

    static <T> T io(Io<T> step) {
        try {
            return step.get();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
