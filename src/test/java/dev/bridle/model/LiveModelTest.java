package dev.bridle.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bridle.schema.Block;
import dev.bridle.schema.Json;
import dev.bridle.schema.Message;
import dev.bridle.schema.Reply;
import dev.bridle.schema.ToolSpec;
import dev.bridle.telemetry.SpanParent;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real servers, named by {@code BRIDLE_TEST_LLAMA_URL}, {@code BRIDLE_TEST_OLLAMA_URL} and {@code BRIDLE_TEST_MODEL}. */
@Tag("live-model")
@ParameterizedClass
@CsvSource(textBlock = """
        LLAMA,  OPENAI_CHAT,      /v1
        LLAMA,  OPENAI_RESPONSES, /v1
        LLAMA,  ANTHROPIC,        ''
        OLLAMA, OLLAMA,           ''
        OLLAMA, OPENAI_CHAT,      /v1
        OLLAMA, OPENAI_RESPONSES, /v1
        OLLAMA, ANTHROPIC,        ''
        """)
record LiveModelTest(String server, Vendor vendor, String path) {
    private static final Message QUESTION = Message.user("What is the capital of France?");
    private static final ToolSpec WEATHER = ToolSpec.of("weather", "Gives a city's weather.", """
            {"type":"object","properties":{"city":{"type":"string"}},"required":["city"]}""");

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void answersAQuestion(boolean streaming) {
        Reply reply = ask(List.of(QUESTION), List.of(), 16, "streaming=" + streaming);

        assertThat(reply.error()).isNull();
        assertThat(reply.text()).contains("Paris");
        assertThat(reply.usage().inputTokens()).isPositive();
        assertThat(reply.usage().outputTokens()).isPositive();
    }

    /** Whether a model calls a tool is its own affair, so that is printed. The server must take the history. */
    @Test
    void takesToolsCallsAndResults() {
        List<Message> history = List.of(
                Message.user("What is the weather in Paris?"),
                Message.assistant(List.of(
                        Block.text("Looking."),
                        Block.toolCall("call_1", "weather", Json.object().put("city", "Paris")))),
                Message.toolResult("call_1", "Sunny"),
                Message.assistant("It is sunny."),
                Message.user("What is the weather in Rome?"));

        Reply reply = ask(history, List.of(WEATHER), 40, "streaming=true");

        assertThat(reply.error()).isNull();
        System.out.println(server + " " + vendor + " called " + Contract.calls(reply) + " and said: " + reply.text());
    }

    @Test
    void reportsAPromptThatDoesNotFit() {
        assumeTrue(vendor == (server.equals("LLAMA") ? Vendor.OPENAI_CHAT : Vendor.OLLAMA), "not its own dialect");
        Reply reply = ask(List.of(Message.user("one two ".repeat(3000))), List.of(), 1, "streaming=true");

        assertThat(String.valueOf(reply.error())).contains("MODEL_CONTEXT_OVERFLOW");
    }

    private Reply ask(List<Message> messages, List<ToolSpec> tools, int limit, String setting) {
        String url = System.getenv("BRIDLE_TEST_" + server + "_URL");
        assumeTrue(url != null, "no server is named");
        try (Upstream rig =
                new Upstream().provider("live", vendor, "base-url=" + url + path, "window-tokens=4096", setting)) {
            String name = "live/" + System.getenv().getOrDefault("BRIDLE_TEST_MODEL", "smollm2");
            ModelRequest request = new ModelRequest(null, messages, tools, 0.0, limit, SpanParent.none());
            return Contract.check(rig.models().membersOf(name).get(0).stream(request)
                    .collect()
                    .asList()
                    .await()
                    .indefinitely());
        }
    }
}
