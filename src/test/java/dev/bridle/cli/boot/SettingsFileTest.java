package dev.bridle.cli.boot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bridle.schema.Rejected;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.eclipse.microprofile.config.spi.ConfigSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsFileTest {
    private static final Map<String, String> SAME_SETTINGS = Map.of(
            "a.properties", "bridle.sandbox=off  \n\nbridle.notes.dir=笔记\n",
            "a.YAML", "bridle:\n  sandbox: off\n\n  notes:\n    dir: 笔记\n",
            ".env", "BRIDLE_SANDBOX=off\n\nBRIDLE_NOTES_DIR=笔记\n");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"a.properties", "a.YAML", ".env"})
    void aByteOrderMarkAndWindowsLineEndsChangeNothing(String name) throws IOException {
        ConfigSource source = read(name, "\uFEFF" + SAME_SETTINGS.get(name).replace("\n", "\r\n"));

        assertThat(source.getValue("bridle.sandbox")).isEqualTo("off");
        assertThat(source.getValue("bridle.notes.dir")).isEqualTo("笔记");
    }

    @Test
    void aDotEnvFileIsReadAsAShellReadsIt() throws IOException {
        ConfigSource source = read(".env", """
                # keys
                export A="two words" # why
                B='a # b'
                C = plain # why
                D=C:\\users\\ada#1
                """);

        assertThat(source.getProperties())
                .containsAllEntriesOf(Map.of("A", "two words", "B", "a # b", "C", "plain", "D", "C:\\users\\ada#1"));
    }

    @Test
    void yamlValuesStayAsTypedWhateverTheNesting() throws IOException {
        ConfigSource source = read("a.yml", """
                bridle.auth.tokens.no: 0123
                bridle:
                  sandbox: {~: required, network: on}
                  permissions.allow:
                    - bash(echo a,b)
                    - grep
                  models: &shared
                    "v1.5": p/m
                  more:
                    <<: *shared
                  retention:
                """);

        assertThat(source.getProperties())
                .isEqualTo(Map.of(
                        "bridle.auth.tokens.no", "0123",
                        "bridle.sandbox", "required",
                        "bridle.sandbox.network", "on",
                        "bridle.permissions.allow", "bash(echo a,b),grep",
                        "bridle.models.\"v1.5\"", "p/m",
                        "bridle.more.\"v1.5\"", "p/m"));
    }

    @Test
    void quotesAroundAWholePropertyAreNotPartOfIt() throws IOException {
        assertThat(read("a.properties", "a=\"sk-1\"\nb=\"yes\" or \"no\"\n").getProperties())
                .isEqualTo(Map.of("a", "sk-1", "b", "\"yes\" or \"no\""));
    }

    @Test
    void aFileOfCommentsIsEmpty() throws IOException {
        assertThat(read("a.yaml", "# nothing yet\n").getPropertyNames()).isEmpty();
    }

    @Test
    void aBrokenFileIsNamedWithTheCauseAndNeverQuoted() {
        refuses("a.yaml", "bridle:\n  key: \"sk-hush\n   b: [\n", "line");
        refuses("a.yaml", "bridle:\n  a: sk-hush\n  a: 2\n", "bridle.a is given twice");
        refuses("a.yaml", "bridle.key=sk-hush\n", "name: value");
        refuses("a.yaml", "a: &x\n  b: *x\n", "too deeply");
        refuses(".env", "A=1\nsk-hush\n", "line 2");
        refuses("a.properties", "a=C:\\users\\sk-hush", "backslash");
        refuses("a.properties", "BRIDLE_AUTH_TOKENS_ADA=sk-hush", "BRIDLE_AUTH_TOKENS_ADA: names here");
        refuses("a.yaml", "Bridle:\n  sandbox: sk-hush\n", "Bridle.sandbox: names here");
        refuses("a.toml", "a = 1", ".properties, .yaml or .env");
    }

    private void refuses(String name, String text, String cause) {
        assertThatThrownBy(() -> read(name, text))
                .isInstanceOf(Rejected.class)
                .hasMessageContainingAll(name, cause)
                .hasMessageNotContaining("sk-hush");
    }

    private ConfigSource read(String name, String text) throws IOException {
        return SettingsFile.read(Files.writeString(folder.resolve(name), text), 100);
    }
}
