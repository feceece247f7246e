package dev.bridle.model.scripted;

import static dev.bridle.model.Upstream.HELLO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.model.Contract;
import dev.bridle.model.ModelErrorCode;
import dev.bridle.model.ModelEvent;
import dev.bridle.model.ModelRequest;
import dev.bridle.model.Upstream;
import dev.bridle.schema.Json;
import dev.bridle.schema.Reply;
import dev.bridle.schema.StopReason;
import dev.bridle.schema.ToolSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptedModelTest {
    @TempDir
    Path folder;

    @Test
    void playsATurnACallAndThenOnlyAnError() {
        ScriptedModel model = ScriptedModel.of(Turn.text("First."), Turn.text("Second."));

        assertThat(next(model).text()).isEqualTo("First.");
        assertThat(next(model).text()).isEqualTo("Second.");
        assertThat(Upstream.events(model, HELLO)).hasExactlyElementsOfTypes(ModelEvent.Failed.class);
    }

    @Test
    void aFailureKeepsItsPartialText() {
        ScriptedModel model = ScriptedModel.of(
                Turn.error(ModelErrorCode.MODEL_OVERLOADED, "busy", "Half a"), Turn.aborted("stopped", "Some"));

        assertThat(next(model)).extracting(Reply::stopReason, Reply::text).containsExactly(StopReason.ERROR, "Half a");
        assertThat(next(model))
                .extracting(Reply::stopReason, Reply::text)
                .containsExactly(StopReason.CANCELLED, "Some");
    }

    @Test
    void keepsEachRequestAsItWas() {
        ObjectNode schema = Json.object().put("type", "object");
        ScriptedModel model = ScriptedModel.of(Turn.text("Hi"));
        Upstream.events(model, ModelRequest.of(HELLO.messages(), List.of(new ToolSpec("add", "", schema))));

        schema.put("changed", true);

        assertThat(model.requests().get(0).tools().get(0).inputSchema()).hasToString("{\"type\":\"object\"}");
    }

    @Test
    void theMockGivesEachBlockInOnePiece() {
        assertThat(Upstream.events(new MockAdapter(Turn.text("one two three")), HELLO))
                .contains(new ModelEvent.TextDelta("one two three", 0));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a.yaml=- toolCalls: [{name: add, input: {a: 1}}]\n- Done.\n",
                "a.YML=\uFEFF# a script\r\n\r\n- toolCalls:\r\n    - name: add\r\n      input: {a: 1}\r\n\r\n- text: Done.\r\n  stopReason: End\r\n",
                "a.json=\uFEFF[{\"toolCalls\": [{\"name\": \"add\", \"input\": {\"a\": 1}}]},\r\n\t\"Done.\"]"
            })
    void readsAFileAsPeopleSaveIt(String file) throws IOException {
        String[] parts = file.split("=", 2);
        ScriptedModel model = ScriptedModel.fromFile(Files.writeString(folder.resolve(parts[0]), parts[1]));

        assertThat(Contract.calls(next(model))).containsExactly("add{\"a\":1}");
        assertThat(next(model).text()).isEqualTo("Done.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [Fine, {txet: Hi}]            | turn 2: txet: unknown key
            [{stopReason: later}]         | 'stopReason' is 'later'; use
            [{toolCalls: [{input: {}}]}]  | needs 'name'
            [&a Hi, *a]                   | line 1: *a is a YAML alias
            [{text: Why?}]                | line 1, column 12: inside {…} or […], put text with a ? in quotes
            - text: Note: this            | line 1, column 13: a colon cannot stand here
            - "Hi                         | a quoted scalar that starts at line 1, column 3
            [42]                          | turn 1: expected text, in quotes
            [{code: 1}]                   | code: expected one of
            [{content: [{type: image, mediaType: image/png, data: aW1n}]}] | cannot hold an image
            {text: Hi}                    | a list of one or more turns
            """, quoteCharacter = '`')
    void namesTheFileAndTheMistake(String script, String cause) throws IOException {
        Path file = Files.writeString(folder.resolve("bad.yaml"), script);

        assertThatThrownBy(() -> ScriptedModel.fromFile(file)).hasMessageContainingAll("bad.yaml", cause);
    }

    private static Reply next(ScriptedModel model) {
        return Contract.check(Upstream.events(model, HELLO));
    }
}
