package dev.bridle.tool.permission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlobTest {
    private static final Map<String, String> AS_REGEX = Map.of(
            "a",
            "a",
            "b",
            "b",
            ".",
            "\\.",
            "/a",
            "/a",
            "*b",
            "[^/]*b",
            "?",
            "[^/]",
            "/**/b",
            "/(.*/)?b",
            "{a,bb}",
            "(a|bb)");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            **/*.md      | a.md          | true
            **/*.md      | x/y/a.md      | true
            *.md         | x/a.md        | false
            ./docs/      | docs/x/a.md   | true
            a**/b        | ab            | false
            v[0-9]       | v7            | true
            v[!0-9]      | v7            | false
            app/[id]/*   | app/[id]/page | true
            {a,{b,c}}.js | c.js          | true
            """)
    void matchesPaths(String pattern, String path, boolean expected) {
        assertThat(Glob.ofPath(pattern, false).matches(path)).isEqualTo(expected);
    }

    @Test
    void aLastStarAfterASpaceEndsTheWord() {
        assertThat(Stream.of("rm", "rm -r a/b", "rmdir a").filter(Glob.ofText("rm *")::matches))
                .containsExactly("rm", "rm -r a/b");
    }

    @Test
    void noPatternIsCostly() {
        assertThat(Glob.ofText("*a".repeat(100) + "b").matches("a".repeat(5_000)))
                .isFalse();
        assertThatThrownBy(() -> Glob.ofPath("{a,b}".repeat(40), false)).hasMessageContaining("alternatives");
    }

    @Property(seed = "11", tries = 500)
    void agreesWithARegularExpression(@ForAll("pieces") List<String> pieces, @ForAll("paths") List<String> paths) {
        Glob glob = Glob.ofPath("a" + String.join("", pieces), false);
        Pattern regex = Pattern.compile(pieces.stream().map(AS_REGEX::get).collect(Collectors.joining("", "a", "")));
        for (String path : paths) {
            assertThat(glob.matches(path))
                    .as(path)
                    .isEqualTo(regex.matcher(path).matches());
        }
    }

    @Provide
    Arbitrary<List<String>> pieces() {
        return Arbitraries.of(AS_REGEX.keySet().stream().sorted().toList())
                .list()
                .ofMaxSize(3);
    }

    @Provide
    Arbitrary<List<String>> paths() {
        return Arbitraries.strings()
                .withChars("ab./")
                .ofMaxLength(5)
                .map(rest -> "a" + rest)
                .list()
                .ofSize(40);
    }
}
