package dev.bridle.tool.mcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bridle.schema.Rejected;
import dev.bridle.telemetry.Secrets;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class McpFileTest {
    private static final Map<String, String> ENVIRONMENT = Map.of("VALUE", "from-env-$1-4711");

    private final Secrets secrets = new Secrets();

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'mcpServers': {'a': {'command': 'node', 'args': ['s.js', '80'], 'env': {'ON': 'true'}}}}",
                "\uFEFF\r\n{'mcpservers':\r\n{'a': {'Command': ' node', 'ARGS': ['s.js', 80], 'Env': {'ON': true}}}}\r\n",
                "{'servers': {'a': {'type': 'STDIO', 'command': 'node', 'args': ['s.js', '${PORT:-80}'], 'env': {'ON': 'true'},"
                        + " 'description': 'x', 'cwd': null}, 'b': {'disabled': 'True', 'url': '${UNSET}'}, 'c': {'enabled': false}}}"
            })
    void looseSpellingsGiveTheSameServer(String text) throws IOException {
        assertThat(read(text))
                .isEqualTo(Map.of(
                        "a", new ServerAddress.Stdio(List.of("node", "s.js", "80"), Map.of("ON", "true"), folder)));
    }

    @Test
    void variablesAreFilledInAndOnlySecretsAreMasked() throws IOException {
        Map<String, ServerAddress> servers = read("""
                {'mcpServers': {
                  'web': {'url': 'http://127.0.0.1/mcp?api_key=query-4711', 'headers': {'Authorization': 'Bearer ${env:VALUE}'}},
                  'db': {'command': 'db', 'args': ['--token', 'argument-4711', 'pg://me:password-4711@127.0.0.1/db'],
                         'env': {'API_KEY': 'variable-4711', 'DATA_PATH': '/srv/data/files'}}}}""");

        assertThat(servers.get("web"))
                .isEqualTo(new ServerAddress.Http(
                        URI.create("http://127.0.0.1/mcp?api_key=query-4711"),
                        Map.of("Authorization", "Bearer from-env-$1-4711")));
        assertThat(secrets.mask(
                        "query-4711 from-env-$1-4711 argument-4711 password-4711 variable-4711 /srv/data/files"))
                .doesNotContain("4711")
                .endsWith("/srv/data/files");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            'a': {'command': 'x', 'arguments': []};        unknown key 'arguments'
            'a': {'command': 'x', 'disabledTools': ['t']}; unknown key 'disabledTools'
            'a': {'command': 'npx -y server'};             its arguments in "args"
            'a': {'command': 'x', 'args': '-y server'};    args: expected a list
            'a': {'command': 'x', 'args': [1.10]};         args: expected text
            'a': {'command': 'x', 'args': ['C:\\temp']};   a backslash is written twice
            'a': {'command': 'x', 'args': ['${UNSET}']};   variable 'UNSET' is not set
            'a': {'command': 'x', 'disabled': 'no'};       disabled: expected true or false
            'a': {'command': 'x', 'Command': 'y'};         'Command' is given twice
            'a': {'command': 'x', 'url': 'http://h'};      either a "command" or a "url"
            'a': {'url': 'localhost:3000'};                url: must look like
            'a': {'url': 'http://h', 'headers': {'A': 'Bearer\u00A0t'}}; such as a no-break space
            'a': {'url': 'http://h', 'type': 'sse'};       type 'sse' is not supported
            'a': {'command': 'x'}, 'a': {'command': 'y'};  Duplicate field 'a'
            'a': {'command': 'x'},;                        line 1
            'a__b': {'command': 'x'};                      server 'a__b': a name is
            }, 'a': {'command': 'x';                       server 'a' stands outside
            """)
    void whatCannotBeHonouredIsRefusedWithItsCause(String servers, String cause) {
        assertThatThrownBy(() -> read("{'mcpServers': {" + servers + "}}"))
                .isInstanceOf(Rejected.class)
                .hasMessageContainingAll("mcp.json", cause);
    }

    private Map<String, ServerAddress> read(String text) throws IOException {
        Path file = Files.writeString(folder.resolve("mcp.json"), text.replace('\'', '"'));
        return McpFile.read(file, new Variables(name -> Optional.ofNullable(ENVIRONMENT.get(name)), secrets));
    }
}
