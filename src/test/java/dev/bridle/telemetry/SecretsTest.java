package dev.bridle.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.schema.Json;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
    private static final String KEY = "sk-test-5f1d0c7e9a3b";
    private static final String RANDOM = "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6";

    private final Secrets secrets = new Secrets();

    SecretsTest() {
        secrets.add(KEY);
        secrets.add(KEY + ".longer");
        secrets.add("pa\"ss/word 1");
    }

    @Test
    void masksAConfiguredValueWhereverItStands() {
        assertThat(secrets.mask("a" + KEY + "b " + KEY + ".longer!")).isEqualTo("ask-[masked]b sk-[masked]!");
    }

    @Test
    void masksItAsJsonAndUrlsSpellIt() {
        assertThat(secrets.mask("pa\\\"ss/word 1 or pa%22ss%2Fword+1")).doesNotContain("word");
    }

    static Stream<String> keys() {
        return Stream.of(
                "sk-ant-api03-" + RANDOM,
                "ghp_" + RANDOM,
                "github_pat_" + RANDOM,
                "xoxb-" + RANDOM,
                "hf_" + RANDOM,
                "AIza" + RANDOM.substring(1),
                "AKIA" + "A1B2C3D4E5F6G7H8",
                "eyJ" + RANDOM + ".eyJ" + RANDOM + "." + RANDOM,
                "-----BEGIN RSA " + "PRIVATE KEY-----\n" + RANDOM + "\n" + RANDOM + "\n");
    }

    @ParameterizedTest
    @MethodSource("keys")
    void masksCommonKeyShapes(String key) {
        assertThat(secrets.mask("key=\"" + key + "\";")).isEqualTo("key=\"" + key.substring(0, 3) + "[masked]\";");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "x marks what ollama and postgres do",
                "sk-learn-style-estimators-and-pipelines",
                "task-0123456789abcdef0123456789",
                "npm_config_registry ASIAN eyJhbGciOiJub25lIn0",
                "-----BEGIN CERTIFICATE-----"
            })
    void leavesOrdinaryTextAlone(String text) {
        List.of("", " ", "x", "ollama", "postgres").forEach(secrets::add);
        assertThat(secrets.mask(text)).isSameAs(text);
    }

    @Test
    void masksATreeWithoutChangingTheOriginal() {
        JsonNode tree = Json.tree(Map.of("list", List.of(1, Map.of(KEY, "pa\"ss/word 1"))));
        JsonNode clean = Json.parse("{\"a\":[1,null,\"b\"]}");

        assertThat(secrets.mask(tree)).hasToString("{\"list\":[1,{\"sk-[masked]\":\"pa\\\"[masked]\"}]}");
        assertThat(tree.toString()).contains(KEY);
        assertThat(secrets.mask(clean)).isSameAs(clean);
    }

    @Test
    void aStreamDelaysNoOrdinaryWord() {
        Secrets.Stream stream = secrets.stream();
        for (String piece : List.of("this", " one", " s", "ky", " ask", " ---", " ", "task-")) {
            assertThat(stream.push(piece)).isEqualTo(piece);
        }
    }

    @Test
    void aStreamHoldsBackAPossibleSecretUntilItKnows() {
        Secrets.Stream stream = secrets.stream();
        assertThat(stream.push("see sk-test")).isEqualTo("see sk-");
        assertThat(stream.push(" or sk-te")).isEqualTo("test or sk-");
        assertThat(stream.flush()).isEqualTo("te");
    }

    @Provide
    Arbitrary<String> textsWithKeys() {
        Stream<String> filler = Stream.of(KEY, KEY, ".longer", "sk-", "sk-test", "s", " ", " ", "\\n", "-", "é🙂");
        return Arbitraries.of(Stream.concat(keys(), filler).toList())
                .list()
                .ofMaxSize(10)
                .map(parts -> String.join("", parts));
    }

    @Property(tries = 500, seed = "1")
    void aStreamGivesTheMaskedWholeHoweverItIsCut(
            @ForAll("textsWithKeys") String text, @ForAll @IntRange(min = 1, max = 30) int size) {
        Secrets.Stream stream = secrets.stream();
        StringBuilder shown = new StringBuilder();
        for (int at = 0; at < text.length(); at += size) {
            shown.append(stream.push(text.substring(at, Math.min(text.length(), at + size))));
        }
        assertThat(shown + stream.flush()).isEqualTo(secrets.mask(text)).doesNotContain(KEY);
    }

    @Test
    void findsTheSecretsInOtherSettings() {
        Map<String, String> settings = Map.of(
                "bridle.database.url", "jdbc:postgresql://localhost/db?user=bridle&password=in%20the-url",
                "quarkus.oidc.credentials.secret", "client-secret",
                "quarkus.otel.exporter.otlp.headers", "x-scope=production-eu,Authorization=Basic%20dXNlcjpwYXNz");
        assertThat(ConfiguredSecrets.in(
                        new SmallRyeConfigBuilder().withDefaultValues(settings).build()))
                .containsOnly("in%20the-url", "in the-url", "client-secret", "dXNlcjpwYXNz");
    }

    @Test
    void aLogLineAndItsStackTraceAreMasked() {
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        StreamHandler handler = new StreamHandler(log, new SimpleFormatter());
        LogRecord line = new LogRecord(Level.SEVERE, "sent {0}");
        line.setParameters(new Object[] {KEY});
        line.setThrown(new IllegalStateException("outer", new IllegalStateException("refused " + KEY)));

        new LogMasking(secrets).cover(handler);
        handler.publish(line);
        handler.flush();

        assertThat(log.toString(StandardCharsets.UTF_8))
                .contains("sent sk-[masked]", "refused sk-[masked]")
                .doesNotContain(KEY);
    }
}
