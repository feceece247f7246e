package dev.bridle.context.workspace;

import dev.bridle.schema.Rejected;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The branch and status of the repository at a workspace's root. */
public final class GitState {
    private static final int MAX_LINES = 50;
    private static final int MAX_OUTPUT_BYTES = 1 << 16;
    private static final int TIMEOUT_SECONDS = 3;

    private GitState() {}

    /** Empty where the workspace does not hold a repository of its own. It blocks while git runs. */
    public static Optional<String> of(Path workspace) {
        Path repository = workspace.resolve(".git");
        if (!Files.isDirectory(repository)) {
            return Optional.empty();
        }
        WorkspaceFiles files = new WorkspaceFiles(workspace);
        String head;
        try {
            head = files.text(repository.resolve("HEAD")).strip();
        } catch (Rejected notARepository) {
            return Optional.empty();
        }
        if (!head.matches("ref: \\S{1,300}|\\p{XDigit}{40,64}")) {
            return Optional.empty();
        }
        try (ShadowRepository shadow = ShadowRepository.of(files, repository, head)) {
            return Optional.of(describe(status(shadow.folder(), workspace.toRealPath())));
        } catch (IOException | UncheckedIOException | Rejected e) {
            return Optional.of("Branch: " + head.replaceFirst("^ref: (refs/heads/)?", "") + "\nStatus: not available");
        }
    }

    private static String describe(List<String> status) {
        String branch = "Branch: " + status.get(0).replaceFirst("^## (No commits yet on )?", "");
        if (status.size() == 1) {
            return branch + "\nStatus: clean";
        }
        String changes = String.join("\n", status.subList(1, Math.min(status.size(), MAX_LINES + 1)));
        return branch + "\nStatus:\n" + changes + (status.size() > MAX_LINES + 1 ? "\n(and more)" : "");
    }

    private static List<String> status(Path gitDir, Path workTree) throws IOException {
        ProcessBuilder command = new ProcessBuilder(
                        program(workTree).toString(),
                        "--no-optional-locks",
                        "--git-dir=" + gitDir,
                        "--work-tree=" + workTree,
                        "status",
                        "--porcelain",
                        "--branch",
                        "--ignore-submodules=all")
                .directory(gitDir.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        command.environment().clear();
        command.environment().putAll(Map.of("GIT_CONFIG_NOSYSTEM", "1", "LC_ALL", "C"));
        Process git = command.start();
        CompletableFuture.delayedExecutor(TIMEOUT_SECONDS, TimeUnit.SECONDS).execute(git::destroyForcibly);
        try (InputStream output = git.getInputStream()) {
            byte[] bytes = output.readNBytes(MAX_OUTPUT_BYTES);
            if (bytes.length == 0
                    || (bytes.length < MAX_OUTPUT_BYTES && git.onExit().join().exitValue() != 0)) {
                throw new IOException("git status failed");
            }
            return new String(bytes, StandardCharsets.UTF_8).lines().toList();
        } finally {
            git.destroyForcibly();
        }
    }

    /** The PATH may hold folders of the workspace, such as {@code .venv/bin}, where the agent can put a "git". */
    private static Path program(Path workTree) throws IOException {
        List<Path> candidates = Arrays.stream(
                        System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .map(folder -> Path.of(folder, "git"))
                .filter(git -> git.isAbsolute() && Files.isExecutable(git))
                .toList();
        for (Path git : candidates) {
            if (!git.resolveSibling(".").toRealPath().startsWith(workTree)
                    && !git.toRealPath().startsWith(workTree)) {
                return git;
            }
        }
        throw new IOException("git is not installed");
    }
}
