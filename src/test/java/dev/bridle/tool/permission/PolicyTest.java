package dev.bridle.tool.permission;

import static dev.bridle.testing.BridleProcess.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bridle.schema.Block;
import dev.bridle.tool.Decision;
import dev.bridle.tool.Ruling;
import dev.bridle.tool.TestTools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest {
    @TempDir
    Path root;

    private final List<String> grants = new ArrayList<>();
    private TestTools tools;

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '^', textBlock = """
            git status                          => ALLOW
            git  'status' -s && echo "a; rm b"  => ALLOW
            echo | ls -l # rm x                 => ALLOW
            echo '$(touch x) > y'               => ALLOW
            git status; touch x                 => ASK
            git status & touch x                => ASK
            echo $HOME                          => ASK
            echo <(touch x)                     => ASK
            echo hi 2>x                         => ASK
            PATH=. ls                           => ASK
            ls/../planted                       => ASK
            echo 'open                          => ASK
            echo secret                         => ASK
            echo hi && rm x                     => DENY
            echo "$(rm x)"                      => DENY
            """)
    void aGlobAllowsOnlyPlainLinesOfWhichEveryPartMatches(String line, Decision expected) {
        rules("bash(git status*), bash(echo *),bash(ls*)", "bash(echo secret*)", "bash(rm *)");
        assertThat(bash(line).decision()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '^', textBlock = """
            make test > log 2>&1                => ALLOW
            for f in *; do echo "$f"; done      => ALLOW
            echo rm x                           => ALLOW
            /bin/rm x                           => DENY
            A=1 r"m" x                          => DENY
            sudo -u me rm x                     => DENY
            find . -exec rm {} +                => DENY
            ls | xargs rm                       => DENY
            bash -lc 'cd a; rm x'               => DENY
            if true; then (rm x); fi            => DENY
            git push origin                     => DENY
            cat setup | sh                      => DENY
            $PROGRAM x                          => ASK
            git $WHAT                           => ASK
            sh script.sh                        => ASK
            case a in a) ls;; esac              => ASK
            """)
    void aDenyRuleLooksInsideAndDoubtAsks(String line, Decision expected) {
        rules("bash", "", "bash(rm *), Bash(git push:*), bash(cat * | sh)");
        assertThat(bash(line).decision()).isEqualTo(expected);
    }

    @Test
    void denyBeatsAskBeatsAllowBeatsTheDefault() {
        rules("", "", "");
        assertThat(file("read_file", "a").reason()).isEqualTo("default: read_file only reads");
        assertThat(file("write_file", "a").decision()).isEqualTo(Decision.ASK);
        assertThat(file("write_file", "../a").decision()).isEqualTo(Decision.DENY);
        rules("*_file", "write_file({b,c}),\r\n read_file", "write_file(c)");
        assertThat(file("write_file", "a")).isEqualTo(new Ruling(Decision.ALLOW, "allow rule *_file", List.of()));
        assertThat(file("write_file", "b").reason()).isEqualTo("ask rule write_file({b,c})");
        assertThat(file("write_file", "c").reason()).isEqualTo("deny rule write_file(c)");
        assertThat(file("read_file", "a").decision()).isEqualTo(Decision.ASK);
    }

    @Test
    void aPathIsJudgedByEveryNameThatItHas() throws IOException {
        rules("write_file(docs/**),edit_file", "", "read_file(prod.*)");
        Files.createSymbolicLink(Files.createDirectory(root.resolve("docs")).resolve("link"), Path.of("../prod.env"));
        for (String path : List.of("./x/../prod.env", root.resolve("prod.env").toString(), "docs/link")) {
            assertThat(file("read_file", path).decision()).as(path).isEqualTo(Decision.DENY);
            assertThat(file("edit_file", path).decision()).as(path).isEqualTo(Decision.DENY);
            assertThat(file("write_file", path).decision()).as(path).isEqualTo(Decision.ASK);
        }
        assertThat(file("write_file", "docs/a/b.md").decision()).isEqualTo(Decision.ALLOW);
    }

    @Test
    void aLinkMadeAfterTheDecisionIsSeenWhenTheCallRuns() throws IOException {
        rules("", "", "read_file(prod.env)");
        assertThat(file("read_file", "later").decision()).isEqualTo(Decision.ALLOW);
        Files.createSymbolicLink(root.resolve("later"), Files.writeString(root.resolve("prod.env"), "private"));
        assertThat(tools.run("read_file", "path", "later").content())
                .isEqualTo("Denied: deny rule read_file(prod.env)");
    }

    @Test
    void aGrantForBashCoversThoseCommandsLetterForLetter() {
        rules("bash(echo *)", "", "");
        grants.addAll(bash("echo hi && make * && ls").grants());
        assertThat(grants).containsExactly("bash(make *)", "bash(ls)");
        assertThat(bash("ls; make *").reason()).isEqualTo("approved earlier for this session");
        assertThat(List.of("make install", "ls > x", "ls -l"))
                .allMatch(line -> bash(line).decision() == Decision.ASK);
        rules("", "", "bash(ls)");
        assertThat(bash("ls").decision()).isEqualTo(Decision.DENY);
    }

    @Test
    void aGrantForAFileToolLeavesWhatAnAskRuleGuards() {
        rules("", "write_file(ci/**)", "");
        grants.addAll(file("write_file", "a").grants());
        assertThat(file("write_file", "b").decision()).isEqualTo(Decision.ALLOW);
        grants.addAll(file("write_file", "ci/run").grants());
        assertThat(grants).containsExactly("write_file", "write_file(ci/run)");
        assertThat(file("write_file", "ci/run").decision()).isEqualTo(Decision.ALLOW);
        assertThat(file("write_file", "ci/other").decision()).isEqualTo(Decision.ASK);
    }

    @Test
    void theVersionFollowsTheRulesAndNotTheirOrder() {
        String version = rules("bash,grep", "", "").version();
        assertThat(rules(" grep , bash,", "", "").version()).isEqualTo(version);
        assertThat(rules("bash", "grep", "").version()).isNotEqualTo(version);
    }

    private Policy rules(String allow, String ask, String deny) {
        tools = TestTools.in(
                root,
                Map.of(
                        "bridle.permissions.allow",
                        allow,
                        "bridle.permissions.ask",
                        ask,
                        "bridle.permissions.deny",
                        deny));
        return tools.policy();
    }

    private Ruling bash(String line) {
        return decide(TestTools.call("bash", "command", line));
    }

    private Ruling file(String tool, String path) {
        return decide(TestTools.call(tool, "path", path));
    }

    private Ruling decide(Block.ToolCall call) {
        return tools.toolbox().decide(call, grants).await().atMost(PATIENCE);
    }
}
