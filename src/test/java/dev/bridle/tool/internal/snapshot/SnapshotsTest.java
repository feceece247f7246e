package dev.bridle.tool.internal.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bridle.config.TestSettings;
import dev.bridle.config.internal.FileSettings;
import dev.bridle.tool.TestTools;
import dev.bridle.tool.files.Place;
import dev.bridle.tool.internal.FileStore;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real git, real commands, and the sandbox where the machine has one. */
class SnapshotsTest {
    private static final String JOURNAL = "ses_1";

    @TempDir
    private Path home;

    private Path root;
    private TestTools tools;
    private Snapshots snapshots;
    private FileHistory history;

    @BeforeEach
    void start() throws IOException {
        root = Files.createDirectories(home.resolve("work"));
        // The store lies inside the workspace, as it may on PostgreSQL.
        tools = TestTools.in(
                root,
                Map.of(
                        "bridle.sandbox",
                        "auto",
                        "bridle.files.dir",
                        root.resolve(".bridle").toString()));
        restart(Map.of());
    }

    private void restart(Map<String, String> settings) {
        snapshots = new Snapshots(
                TestSettings.of(FileSettings.class, settings),
                new FileStore(root.resolve(".bridle")),
                tools.sandbox(),
                tools.protectedPaths());
        history = new FileHistory(snapshots, tools.files());
    }

    private String sh(String line) throws IOException {
        Process shell = new ProcessBuilder("bash", "-ec", line)
                .directory(root.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(shell.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(shell.onExit().join().exitValue()).as(output).isZero();
        return output;
    }

    private void call(String line) throws IOException {
        Snapshots.Recording recording = snapshots.begin(JOURNAL, "run", root, null);
        try (recording) {
            sh(line);
        }
    }

    private ChangeSet changes() throws IOException {
        ChangeSet changes = history.changes(List.of(new FileHistory.Source(JOURNAL, "run", true)));
        assertThat(changes.problems()).isEmpty();
        return changes;
    }

    private void undo() throws IOException {
        history.undo(JOURNAL, changes(), tools.workspace());
    }

    private String everything() throws IOException {
        return sh("find . -path ./.bridle -prune -o -printf '%p %y %m %l\\n' -type f -exec cksum {} + | sort");
    }

    @Test
    void anUndoBringsBackBytesModesLinksAndFoldersAlsoInAClone() throws IOException {
        sh("""
                git init -q; git init -q clone; echo in > clone/a
                git config core.fsmonitor 'touch ran'; git config filter.x.clean 'touch ran'
                echo '* text=auto eol=lf filter=x ident' > .gitattributes
                printf 'a\\r\\n$Id: 1 $' > crlf; echo s > secret; chmod 600 secret; echo r > run; chmod +x run
                ln -s crlf link; mkdir dir; echo d > dir/d; echo f > file; echo q | tee git~1 $'odd "\\n*name'""");
        String before = everything();
        call("""
                echo more | tee -a crlf secret clone/a; chmod -x run; rm -r link dir file odd* git~1
                echo x > link; ln -s /etc dir; mkdir -p file/deep; echo y > file/deep/y""");
        snapshots.shrink(JOURNAL);

        assertThat(changes().paths()).contains("clone/a", "dir", "dir/d", "file/deep/y", "run");
        undo();
        assertThat(everything()).isEqualTo(before);
    }

    @Test
    void whatWasLeftOutIsNamedAndNeverTakenForNew() throws IOException {
        sh("printf 'key\\nlog\\n' > .gitignore; echo k > key; echo l > log; truncate -s 11M huge; echo s > small");
        call("echo log > .gitignore; echo more >> log; echo tiny > huge; truncate -s 11M small");

        assertThat(changes().paths()).containsExactly(".gitignore");
        assertThat(changes().leftOut()).containsOnlyKeys("key", "log", "huge", "small");
        undo();
        assertThat(sh("cat key huge")).isEqualTo("k\ntiny\n");
    }

    @Test
    void anUndoSparesTheOnlyCopyOfWhatWasNeverRecorded() throws IOException {
        sh("""
                printf 'key\\nbuild/\\n' > .gitignore; mkdir build src; echo r > build/report; echo k > key; echo s > src/s
                echo t > t; truncate -s 11M huge; touch -d yesterday build/report key huge t; tar cf t.tar t; rm t; git init -q""");
        // Also lets the files' clock move on.
        call("sleep 0.02");
        call("mv .git history; mv src lib; tar xf t.tar");
        call("mv key key.txt; mv build/report .; gzip huge; echo new > new");

        assertThat(changes().paths()).containsExactly("lib/s", "new", "src/s", "t");
        assertThat(changes().leftOut()).containsKeys("history/HEAD", "key.txt", "report", "huge.gz");
        undo();
        assertThat(sh("cat key.txt report src/s; ls history/HEAD huge.gz")).startsWith("k\nr\ns\n");
    }

    @Test
    void anUndoSparesTheCopyOfAnIgnoredFileOnlyIfTheOriginalIsLost() throws IOException {
        sh("echo '*.key' > .gitignore; echo one > a.key; echo second > b.key");
        sh("echo the third > c.key; echo stays here > d.key");
        call("cp a.key a; cp b.key b; cp d.key d; echo x > new");
        call("rm a.key; echo other > b.key");
        call("cp c.key c; rm c.key");

        assertThat(changes().paths()).containsExactly("d", "new");
        assertThat(changes().leftOut()).containsOnlyKeys("a", "b", "c", "a.key", "b.key", "c.key");
        undo();
        assertThat(sh("cat a b c")).isEqualTo("one\nsecond\nthe third\n");
        assertThat(root.resolve("d")).doesNotExist();
    }

    @Test
    void theUsersEditBetweenCallsIsNeitherListedNorLost() throws IOException {
        call("echo one > a; echo one > b");
        sh("echo mine >> a; echo mine > c");
        call("echo two >> a; echo two >> b");

        assertThat(changes().paths()).containsExactly("a", "b");
        assertThat(history.diffs(changes(), path -> true).get("a"))
                .contains("+one", "+two")
                .doesNotContain("+mine");
        assertThatThrownBy(this::undo).hasMessageStartingWith("a changed");
        assertThat(root.resolve("b")).exists();
    }

    @Test
    void anUploadDuringACommandIsNotTheCommands() throws IOException {
        Snapshots.Recording recording = snapshots.begin(JOURNAL, "run", root, null);
        snapshots.announce(Place.of(tools.workspace(), "uploaded"));
        sh("touch uploaded made");
        recording.close();
        assertThat(changes().paths()).containsExactly("made");
    }

    @Test
    void aCallAndAnUndoThatACrashCutShortAreFinished() throws IOException {
        sh("echo old > a; echo old > b");
        snapshots.begin(JOURNAL, "run", root, null);
        sh("echo new > a; echo new > b");
        snapshots.begin("ses_2", "run", root, null).close();
        snapshots.forget("ses_2");
        restart(Map.of());
        assertThat(changes().isLate()).isTrue();

        sh("echo old > a");
        undo();
        assertThat(sh("cat a b")).isEqualTo("old\nold\n");
    }

    @Test
    void anUndoThatCannotFinishLeavesEverything() throws IOException {
        sh("mkdir d; echo x > d/x");
        call("rm -r d; echo made > made");
        sh("echo mine > d");
        assertThatThrownBy(this::undo).hasMessageContaining("d/x");
        assertThat(sh("cat made d")).isEqualTo("made\nmine\n");
    }

    @Test
    void forgettingDeletesWhatNoOtherJournalNeeds() throws IOException {
        call("echo gone > a");
        call("rm a");
        snapshots.begin("ses_2", "run", root, null).close();
        String blob = Version.of(Version.FILE, "gone\n".getBytes(StandardCharsets.UTF_8))
                .hash()
                .substring(2);
        assertThat(sh("find .bridle")).contains(blob);

        snapshots.forget(JOURNAL);
        assertThat(sh("find .bridle")).doesNotContain(blob, JOURNAL);
        snapshots.forget("ses_2");
        assertThat(root.resolve(".bridle/snapshots")).isEmptyDirectory();
    }

    @Test
    void aCallThatIsNotRecordedSaysWhy() throws IOException {
        restart(Map.of("bridle.files.snapshots", "false"));
        call("touch a");
        assertThat(history.changes(List.of(new FileHistory.Source(JOURNAL, "run", true)))
                        .problems())
                .containsExactly("bridle.files.snapshots is false");
    }
}
