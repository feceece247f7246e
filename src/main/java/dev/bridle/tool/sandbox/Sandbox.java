package dev.bridle.tool.sandbox;

import dev.bridle.config.AuthSettings;
import dev.bridle.config.ToolSettings;
import dev.bridle.config.UserPaths;
import dev.bridle.config.internal.SandboxLimits;
import dev.bridle.schema.Rejected;
import dev.bridle.tool.Workers;
import dev.bridle.tool.files.ProtectedPaths;
import dev.bridle.tool.files.RealPaths;
import dev.bridle.tool.sandbox.internal.SharedNetwork;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.CharBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Runs command lines: inside bubblewrap where the settings and the machine allow, and always under a supervisor. */
@Singleton
public final class Sandbox {
    private static final Logger LOG = Logger.getLogger(Sandbox.class);

    /** A command inherits these alone, so no key gets through under a name that nobody thought of. */
    private static final Set<String> INHERITED =
            Set.of("PATH", "HOME", "USER", "LOGNAME", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "TMPDIR", "JAVA_HOME");

    private final Map<String, String> environment = new HashMap<>();

    private final String bash;
    private final Programs programs;
    private final Supervisor supervisor;
    private final Workers workers;
    private final ProcessLimits limits;
    private final Placeholders placeholders;
    private final @Nullable Bubblewrap bubblewrap;
    private final String detail;
    private final Optional<String> refusal;

    @Inject
    Sandbox(
            ToolSettings settings,
            SandboxLimits limits,
            AuthSettings auth,
            ProtectedPaths protectedPaths,
            Workers workers) {
        this(
                settings,
                new ProcessLimits(settings, limits.maxCpuSeconds(), limits.maxFileMb()),
                auth,
                protectedPaths,
                workers,
                System.getenv());
    }

    /** With the default limits of processor time and file size. */
    public Sandbox(
            ToolSettings settings,
            AuthSettings auth,
            ProtectedPaths protectedPaths,
            Workers workers,
            Map<String, String> ownEnvironment) {
        this(
                settings,
                new ProcessLimits(settings, SandboxLimits.DEFAULT_CPU_SECONDS, SandboxLimits.DEFAULT_FILE_MB),
                auth,
                protectedPaths,
                workers,
                ownEnvironment);
    }

    private Sandbox(
            ToolSettings settings,
            ProcessLimits limits,
            AuthSettings auth,
            ProtectedPaths protectedPaths,
            Workers workers,
            Map<String, String> ownEnvironment) {
        this.limits = limits;
        this.placeholders = new Placeholders(protectedPaths.dataDir());
        String mode = settings.sandbox().strip().toLowerCase(Locale.ROOT);
        Bubblewrap.Folders folders = new Bubblewrap.Folders(
                RealPaths.of(UserPaths.resolve(settings.workspace())),
                folders("bridle.bash.read-only-folders", settings.readOnlyFolders()),
                folders("bridle.bash.writable-folders", settings.writableFolders()));
        List<Path> writable = new ArrayList<>(folders.writable());
        writable.add(folders.workspaces());
        this.workers = workers;
        this.programs = new Programs(ownEnvironment.getOrDefault("PATH", ""), writable);
        this.bash = programs.system("bash").orElse("/bin/bash");
        this.supervisor = new Supervisor(bash, programs, workers);

        Bubblewrap working = null;
        String state = "bridle.sandbox is off";
        if (!mode.equals("off")) {
            try {
                String program = programs.onPath("bwrap").orElseThrow(() -> new IOException("bwrap is not on PATH"));
                working = new Bubblewrap(program, bash, settings.network(), limits, folders, protectedPaths);
                state = "bubblewrap, " + (settings.network() ? "with" : "without") + " network";
            } catch (IOException e) {
                state = "bubblewrap cannot run: " + e.getMessage();
            }
        }
        this.bubblewrap = working;
        this.refusal =
                working == null ? refusal(mode, auth) : working.obstacle().map(Sandbox::unreachable);
        this.detail = active() ? state : state + "; " + refusal.orElse("bash runs without a sandbox");
        if (!active() && (!mode.equals("off") || refusal.isPresent())) {
            LOG.warnf("No sandbox: %s.", detail);
        }
        inherit(ownEnvironment, settings.environment().orElse(List.of()));
    }

    public boolean active() {
        return bubblewrap != null && refusal.isEmpty();
    }

    /** One line for people: what confines commands or, if nothing does, why and what follows. */
    public String detail() {
        return detail;
    }

    /** Why an agent's commands may not run here. */
    public Optional<String> refusal() {
        return refusal;
    }

    /**
     * Runs a bash line in a workspace and gives its exit status. Cancelling ends every process that it started.
     *
     * @param output takes stdout and stderr as they come, in a buffer that is used again
     */
    public Uni<Integer> run(String line, Path workspace, Map<String, String> variables, Consumer<CharBuffer> output) {
        return run(line, workspace, variables, output, null);
    }

    /** As above, in a shared network if there is one. */
    public Uni<Integer> run(
            String line,
            Path workspace,
            Map<String, String> variables,
            Consumer<CharBuffer> output,
            @Nullable SharedNetwork network) {
        Map<String, String> all = new HashMap<>(environment);
        all.putAll(variables);
        return Uni.createFrom()
                .<Integer>deferred(() -> {
                    Path folder = RealPaths.of(workspace.toAbsolutePath());
                    return bubblewrap == null
                            ? supervisor.run(List.of(bash, "--norc", "-c"), false, line, folder, all, output, () -> {})
                            : runConfined(bubblewrap, network, line, folder, all, output);
                })
                .runSubscriptionOn(workers);
    }

    /** Whether each command has a network of its own, unless it is given one to share. */
    public boolean isolatesNetwork() {
        return bubblewrap != null && !bubblewrap.hasNetwork();
    }

    /** A network for commands to share, if they need one and the machine allows it. It blocks. */
    public Optional<SharedNetwork> openNetwork() {
        return bubblewrap == null
                ? Optional.empty()
                : programs.system("nsenter").flatMap(bubblewrap::openNetwork);
    }

    /** The path of a program that Bridle itself runs, from no folder that an agent can write to. */
    public Optional<String> program(String name) {
        return programs.system(name);
    }

    /**
     * What goes before such a program so that it reads only the workspace and writes only one folder. It is empty where
     * there is no sandbox.
     */
    public List<String> confinement(Path workspace, Path writable) throws IOException {
        return bubblewrap != null && active()
                ? bubblewrap.reader(workspace, writable, placeholders.new Hold())
                : List.of();
    }

    private Uni<Integer> runConfined(
            Bubblewrap confinement,
            @Nullable SharedNetwork network,
            String line,
            Path folder,
            Map<String, String> variables,
            Consumer<CharBuffer> output) {
        Placeholders.Hold hold = placeholders.new Hold();
        return Uni.createFrom()
                .<Integer>deferred(() -> supervisor.run(
                        confinement.command(folder, hold, network),
                        true,
                        line,
                        folder,
                        variables,
                        output,
                        hold::release))
                .onFailure()
                .invoke(hold::release)
                .invoke(status -> limits.explain(status)
                        .ifPresent(cause -> output.accept(CharBuffer.wrap(("\n" + cause + "\n").toCharArray()))));
    }

    private void inherit(Map<String, String> own, List<String> more) {
        environment.putAll(Map.of("LANG", "C.UTF-8", "TERM", "dumb", "PAGER", "cat", "GIT_TERMINAL_PROMPT", "0"));
        own.forEach((name, value) -> {
            if (INHERITED.contains(name) || more.contains(name)) {
                environment.put(name, value);
            }
        });
        if (bubblewrap != null) {
            environment.putAll(Map.of("HOME", "/tmp", "TMPDIR", "/tmp"));
        }
    }

    private static Optional<String> refusal(String mode, AuthSettings auth) {
        if (mode.equals("required")) {
            return Optional.of("bash is refused, since bridle.sandbox is required and there is no sandbox");
        }
        return auth.tokens().size() > 1 || auth.oidcIssuer().isPresent()
                ? Optional.of("bash is refused, since without a sandbox one user could reach another's files")
                : Optional.empty();
    }

    /** Not a reason to run without the sandbox, even in auto mode: the machine has one. */
    private static String unreachable(String obstacle) {
        return "bash is refused, since the sandbox cannot reach a folder (" + obstacle + "). Run Bridle as its owner";
    }

    private static List<Path> folders(String setting, Optional<List<String>> written) {
        List<Path> folders = new ArrayList<>();
        for (String name : written.orElse(List.of())) {
            Path folder = RealPaths.of(UserPaths.resolve(name.strip()));
            if (!Files.isDirectory(folder) || folder.getParent() == null) {
                throw Rejected.badSetting(setting, folder + " is not a folder below the root");
            }
            folders.add(folder);
        }
        return folders;
    }
}
