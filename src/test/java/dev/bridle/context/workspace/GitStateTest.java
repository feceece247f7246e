package dev.bridle.context.workspace;

import static dev.bridle.context.TestFiles.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GitStateTest {
    @TempDir
    Path folder;

    private Path workspace;

    @BeforeEach
    void commitOneFile() {
        workspace = write(folder, "repository/a.txt", "one").getParent();
        git("init", "--initial-branch=trunk");
        git("add", ".");
        git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "First");
    }

    @Test
    void givesTheBranchAndTheChanges() {
        assertThat(GitState.of(workspace)).hasValue("Branch: trunk\nStatus: clean");

        write(workspace, "a.txt", "changed");
        write(workspace, "b.txt", "new");

        assertThat(GitState.of(workspace)).hasValue("Branch: trunk\nStatus:\n M a.txt\n?? b.txt");
    }

    @Test
    void aTrackedSubfolderGetsItsOwnChangesAlone() {
        Path part = write(workspace, "part/b.txt", "one").getParent();
        git("add", ".");
        write(workspace, "a.txt", "changed");
        write(part, "c.txt", "new");

        assertThat(GitState.of(part)).hasValue("Branch: trunk\nStatus:\nA  b.txt\n?? c.txt");
    }

    @Test
    void aLinkedWorktreeHasItsOwnBranchAndIndex() throws IOException {
        Path linked = folder.resolve("linked");
        git("worktree", "add", "-b", "topic", linked.toString());
        write(workspace, "staged.txt", "new");
        git("add", ".");
        write(linked, "a.txt", "changed");

        assertThat(GitState.of(linked)).hasValue("Branch: topic\nStatus:\n M a.txt");

        Path copy = write(folder, "copy/.git", Files.readString(linked.resolve(".git")))
                .getParent();
        assertThat(GitState.of(copy)).as("the repository does not name it").isEmpty();
    }

    @Test
    void runsNoProgramThatTheRepositoryNames() {
        Path monitored = folder.resolve("monitored");
        Path filtered = folder.resolve("filtered");
        git("config", "core.fsmonitor", "touch " + monitored + "; false");
        git("config", "filter.mark.clean", "touch " + filtered + "; cat");
        write(workspace, ".gitattributes", "* filter=mark");
        write(workspace, "a.txt", "two");

        assertThat(GitState.of(workspace).orElseThrow()).contains(" M a.txt");
        assertThat(List.of(monitored, filtered)).noneMatch(Files::exists);

        git("status");
        assertThat(List.of(monitored, filtered)).as("plain git does run them").allMatch(Files::exists);
    }

    @Test
    void showsNothingOfARepositoryOutsideTheWorkspace() throws IOException {
        Path linked = Files.createDirectory(folder.resolve("linked"));
        Files.createSymbolicLink(linked.resolve(".git"), workspace.resolve(".git"));

        assertThat(GitState.of(linked)).isEmpty();
        assertThat(GitState.of(Files.createDirectory(workspace.resolve("inner"))))
                .isEmpty();
    }

    @Test
    void aDamagedRepositoryStillGivesItsBranch() {
        write(workspace, ".git/index", "not an index");

        assertThat(GitState.of(workspace)).hasValue("Branch: trunk\nStatus: not available");
    }

    private void git(String... arguments) {
        ProcessBuilder git = new ProcessBuilder("git").directory(workspace.toFile());
        git.command().addAll(List.of(arguments));
        git.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
        git.environment().putAll(Map.of("GIT_CONFIG_GLOBAL", "/dev/null", "GIT_CONFIG_NOSYSTEM", "1"));
        try {
            assertThat(git.start().onExit().join().exitValue()).isZero();
        } catch (IOException e) {
            abort("git is not installed");
        }
    }
}
