package dev.bridle.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VocabularyTest {

    @Test
    void aMessageKeepsItsBlocksInOrderThroughJson() {
        Message message = Message.assistant(List.of(
                new Block.Reasoning("Hm.", "vendor", Json.object().put("signature", "s")),
                Block.text("Look:"),
                Block.image("image/png", "AAAA"),
                Block.toolCall("a", "read_file", Json.object().put("path", "x")),
                Block.brokenToolCall("b", "bash", "{", "cut short")));

        assertThat(Json.read(Json.write(message), Message.class)).isEqualTo(message);
        assertThat(Json.read("{\"role\":\"tool\",\"toolCallId\":\"a\",\"content\":\"ok\"}", Message.class))
                .isEqualTo(Message.toolResult("a", "ok"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"role":"tool","content":"x"}                    | needs 'toolCallId'
            {"role":"king","content":"x"}                    | role: expected one of "system"
            {"role":"user","content":[{"type":"video"}]}     | unknown type 'video'
            {"role":"user","content":"x"                     | line 1
            """)
    void badJsonIsExplainedWithoutJavaNames(String json, String cause) {
        assertThatThrownBy(() -> Json.read(json, Message.class))
                .hasMessageContaining(cause)
                .hasMessageNotContaining("dev.bridle");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"city":"Oslo"}                 | true
            {"lat":1,"lon":2}               | true
            {}                              | false
            {"lat":1}                       | false
            {"city":"Oslo","lat":1}         | false
            {"city":"Oslo","lat":1,"lon":2} | false
            """)
    void oneOfTakesExactlyOneWholeGroup(String input, boolean valid) {
        Parameters place = Parameters.create()
                .optional("city", Parameters.string("A city"))
                .optional("lat", Parameters.number("Latitude"))
                .optional("lon", Parameters.number("Longitude"))
                .oneOf(List.of("city"), List.of("lat", "lon"));
        Schema schema = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(place.toSchema());

        assertThat(schema.validate(Json.parse(input)).isEmpty()).isEqualTo(valid);
    }

    @Test
    void usageThatNobodySentStaysAbsentInASum() {
        TokenUsage outputOnly = new TokenUsage(null, 5L, null, null, null, null);

        assertThat(TokenUsage.sum(null, null)).isNull();
        assertThat(Json.write(TokenUsage.sum(outputOnly, outputOnly))).isEqualTo("{\"outputTokens\":10}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [1, /* two */ 2] | JSON has no comments; remove this one
            [NaN]            | Non-standard token 'NaN'
            """)
    void aSyntaxErrorNamesNoSwitchOfTheParser(String json, String cause) {
        assertThatThrownBy(() -> UserFiles.json(json))
                .hasMessageStartingWith("line 1")
                .hasMessageEndingWith(cause);
    }

    @Test
    void aFileSavedOnWindowsReadsTheSameOrIsRefusedByName(@TempDir Path folder) throws Exception {
        Path marked = Files.writeString(folder.resolve("a.yaml"), "\uFEFFtext: |\r\n  one\r\n  two\r\n");
        Path wide = Files.writeString(folder.resolve("b.yaml"), "text: x", StandardCharsets.UTF_16LE);
        Path doubled = Files.writeString(folder.resolve("c.yaml"), "text: x\ntext: y\n");

        assertThat(UserFiles.tree(marked).path("text").asText()).isEqualTo("one\ntwo\n");
        assertThatThrownBy(() -> UserFiles.tree(wide)).hasMessageContainingAll("b.yaml", "UTF-8");
        assertThatThrownBy(() -> UserFiles.tree(doubled)).hasMessageContainingAll("c.yaml", "Duplicate field 'text'");
    }
}
