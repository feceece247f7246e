package dev.bridle.eval.bench;

import dev.bridle.eval.Folders;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * One commit of the user's clone, checked out elsewhere. The clone is left as it was, and its later commits, which hold
 * the fix, stay out of the agent's reach.
 */
record WorkingCopy(Path scratch, String commit) {
    /** The repository from which changes are read, outside the agent's workspace. */
    private static final String BASELINE = "baseline.git";

    private static final String FILES = "files";

    static boolean hasCommit(Path clone, String commit) {
        try {
            git(clone, "cat-file", "-e", commit + "^{commit}");
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    static WorkingCopy of(Path clone, String commit, Path scratch) throws IOException {
        WorkingCopy copy = new WorkingCopy(scratch, commit);
        git(scratch, "init", "--quiet", "--bare", BASELINE);
        git(scratch, "init", "--quiet", FILES);
        for (Path repository : List.of(scratch.resolve(BASELINE), copy.files())) {
            git(
                    repository,
                    "fetch",
                    "--quiet",
                    "--depth=1",
                    clone.toAbsolutePath().toString(),
                    commit);
        }
        git(copy.files(), "checkout", "--quiet", commit);
        return copy;
    }

    Path files() {
        return scratch.resolve(FILES);
    }

    /** Everything that differs from the commit, new files included, as a patch. */
    String changes() throws IOException {
        // This git runs outside the sandbox, so it must meet no configuration or hook that the agent could write.
        try (Stream<Path> paths = Files.walk(files())) {
            for (Path repository : paths.filter(path -> path.endsWith(".git")).toList()) {
                Folders.delete(repository);
            }
        }
        String baseline = "--git-dir=" + scratch.resolve(BASELINE);
        git(files(), baseline, "--work-tree=.", "read-tree", commit);
        git(files(), baseline, "--work-tree=.", "add", "--all");
        return git(files(), baseline, "--work-tree=.", "diff-index", "--cached", "--patch", "--binary", commit);
    }

    private static String git(Path folder, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of("git", "-c", "core.autocrlf=false"));
        command.addAll(List.of(arguments));
        Path complaints = Files.createTempFile("bridle-git", ".log");
        try {
            ProcessBuilder builder =
                    new ProcessBuilder(command).directory(folder.toFile()).redirectError(complaints.toFile());
            // Inside a git hook these would point at another repository.
            builder.environment().keySet().removeAll(List.of("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"));
            Process git = builder.start();
            String output = new String(git.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            if (git.waitFor() != 0) {
                throw new IOException(
                        "git failed: " + Files.readString(complaints).strip());
            }
            return output;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        } finally {
            Files.delete(complaints);
        }
    }
}
