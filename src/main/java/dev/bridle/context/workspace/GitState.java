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

/** The branch and status of a workspace's files. */
public final class GitState {
    private static final int MAX_LINES = 50;
    private static final int MAX_OUTPUT_BYTES = 1 << 16;
    private static final int TIMEOUT_SECONDS = 3;

    private GitState() {}

    /** Empty where no repository tracks the workspace. It blocks while git runs. */
    public static Optional<String> of(Path workspace) {
        try {
            Path real = workspace.toRealPath();
            return Checkout.holding(real).flatMap(checkout -> of(checkout, real));
        } catch (IOException | Rejected notARepository) {
            return Optional.empty();
        }
    }

    private static Optional<String> of(Checkout checkout, Path workspace) {
        String head = checkout.files().text(checkout.own().resolve("HEAD")).strip();
        if (!head.matches("ref: \\S{1,300}|\\p{XDigit}{40,64}")) {
            return Optional.empty();
        }
        boolean isTop = checkout.top().equals(workspace);
        try (ShadowRepository shadow = ShadowRepository.of(checkout, head)) {
            // A folder that only lies in a checkout, as ./workspace does in Bridle's own, is no part of that project.
            if (!isTop && git(shadow, checkout, workspace, "ls-files").isEmpty()) {
                return Optional.empty();
            }
            return Optional.of(describe(
                    git(shadow, checkout, workspace, "status", "--short", "--branch", "--ignore-submodules=all", ".")));
        } catch (IOException | UncheckedIOException | Rejected e) {
            return isTop
                    ? Optional.of(
                            "Branch: " + head.replaceFirst("^ref: (refs/heads/)?", "") + "\nStatus: not available")
                    : Optional.empty();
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

    /** It runs in the workspace, so the paths that it prints are relative to that. */
    private static List<String> git(ShadowRepository shadow, Checkout checkout, Path workspace, String... arguments)
            throws IOException {
        ProcessBuilder command = new ProcessBuilder(
                        program(workspace).toString(),
                        "--no-optional-locks",
                        "--git-dir=" + shadow.folder(),
                        "--work-tree=" + checkout.top())
                .directory(workspace.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        command.command().addAll(List.of(arguments));
        command.environment().clear();
        command.environment().putAll(Map.of("GIT_CONFIG_NOSYSTEM", "1", "LC_ALL", "C"));
        Process git = command.start();
        CompletableFuture.delayedExecutor(TIMEOUT_SECONDS, TimeUnit.SECONDS).execute(git::destroyForcibly);
        try (InputStream output = git.getInputStream()) {
            byte[] bytes = output.readNBytes(MAX_OUTPUT_BYTES);
            if (bytes.length < MAX_OUTPUT_BYTES && git.onExit().join().exitValue() != 0) {
                throw new IOException("git failed");
            }
            return new String(bytes, StandardCharsets.UTF_8).lines().toList();
        } finally {
            git.destroyForcibly();
        }
    }

    /** The PATH may hold folders of the workspace, such as {@code .venv/bin}, where the agent can put a "git". */
    private static Path program(Path workspace) throws IOException {
        List<Path> candidates = Arrays.stream(
                        System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .map(folder -> Path.of(folder, "git"))
                .filter(git -> git.isAbsolute() && Files.isExecutable(git))
                .toList();
        for (Path git : candidates) {
            if (!git.resolveSibling(".").toRealPath().startsWith(workspace)
                    && !git.toRealPath().startsWith(workspace)) {
                return git;
            }
        }
        throw new IOException("git is not installed");
    }
}
