package dev.bridle.tool.permission;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bridle.tool.Decision;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class ShellLineTest {
    /** {@code one} and {@code two} are the only programs there are: shell functions that say that they ran. */
    private static final String PRELUDE =
            "PATH=/nonexistent; exec 9>&1 >/dev/null 2>&1; one() { echo one >&9; }; two() { echo two >&9; }; eval \"$1\"; wait";

    private static final List<String> PIECES = List.of(
            " ", " ", " two ", " two ", "one ", "t'w'o ", ";", "\n", "&&", "||", "|", "&", "'", "\"", "\\", "\\\n", "#",
            "$(", "(", ")", "`", "$", "$'", "{ ", "; }", "x=", "! ", "<<E\n", "<<'E'\n", "\nE\n", "<<<", "$(two)",
            "`two`", "${x:-", "}", "eval ", "if ", "; then ", "; fi");

    @Property(seed = "5", tries = 400)
    void bashRunsNothingThatTheParserMissed(@ForAll("understoodLines") String source) throws IOException {
        assumeTrue(Files.isExecutable(Path.of("/bin/bash")));
        ShellLine line = ShellLine.of(source);
        Process bash = new ProcessBuilder("/bin/bash", "--norc", "-c", PRELUDE, "bash", source).start();
        bash.getOutputStream().close();
        List<String> ran =
                new String(bash.getInputStream().readAllBytes(), UTF_8).lines().toList();

        Subject subject = new Subject.Shell(line);
        for (String program : ran) {
            Rule deny = Rule.parseList(Decision.DENY, "bash(" + program + " *)").get(0);
            assertThat(subject.isCaughtBy(deny) || subject.mayBeCaughtBy(deny))
                    .as("a deny rule sees " + program)
                    .isTrue();
        }
        Rule allow = Rule.parseList(Decision.ALLOW, "bash(one *)").get(0);
        if (subject.parts().stream().allMatch(part -> part.isAllowedBy().test(allow))) {
            assertThat(ran).doesNotContain("two");
        }
    }

    @Property(seed = "6", tries = 3_000)
    void anyTextCanBeJudged(@ForAll("lines") String source) {
        ShellLine line = ShellLine.of(source);
        assertThat(line.everythingRun()).containsAll(line.commands());
        assertThat(new Subject.Shell(line).parts()).isNotEmpty();
    }

    @Test
    void aHereDocumentIsTextUnlessItExpands() {
        ShellLine quoted = ShellLine.of("cat <<'E'\nrm $(x)\nE\nls");
        assertThat(quoted.commands()).map(SimpleCommand::text).containsExactly("cat", "ls");
        assertThat(quoted.understood()).isTrue();
        assertThat(ShellLine.of("cat <<E\n$(rm x)\nE").understood()).isFalse();
    }

    @Test
    void whatIsTooDeepOrTooLongIsNotUnderstood() {
        assertThat(Stream.of("$(".repeat(50_000), "eval ".repeat(5_000) + "x", "a;".repeat(3_000), "a".repeat(200_000)))
                .noneMatch(line -> ShellLine.of(line).understood());
    }

    @Provide
    Arbitrary<String> lines() {
        return Arbitraries.of(PIECES).list().ofMinSize(1).ofMaxSize(7).map(pieces -> "one " + String.join("", pieces));
    }

    @Provide
    Arbitrary<String> understoodLines() {
        return lines().filter(line -> ShellLine.of(line).understood());
    }
}
