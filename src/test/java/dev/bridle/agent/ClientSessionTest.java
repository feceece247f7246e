package dev.bridle.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.agent.internal.loop.TypedAnswer;
import dev.bridle.agent.internal.offline.MemoryLog;
import dev.bridle.model.ModelAdapter;
import dev.bridle.model.ModelRequest;
import dev.bridle.model.Sampling;
import dev.bridle.model.scripted.ScriptedModel;
import dev.bridle.model.scripted.Turn;
import dev.bridle.schema.Block;
import dev.bridle.schema.Json;
import dev.bridle.schema.Message;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.ToolSpec;
import dev.bridle.telemetry.Secrets;
import dev.bridle.tool.Decision;
import dev.bridle.tool.Tool;
import dev.bridle.tool.ToolContext;
import dev.bridle.tool.ToolResult;
import io.smallrye.mutiny.Uni;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a client brings to a session, on the real tools and rules. */
class ClientSessionTest {
    private static final String AMOUNT = """
            {"type": "object", "properties": {"amount": {"type": "number"}}, "required": ["amount"]}""";
    private static final ToolSpec REFUND = ToolSpec.of("refund", "Refunds.", AMOUNT);

    @TempDir
    Path folder;

    private final List<ModelRequest> requests = new ArrayList<>();
    private int window = 128_000;
    private Boolean smallModel;
    private MemoryLog log;
    private AgentLoop loop;
    private final ExecutorService thread = Executors.newSingleThreadExecutor();

    @AfterEach
    void stop() {
        thread.shutdown();
    }

    private void start(Map<String, String> settings, RunLimits limits, List<Tool> tools, Turn... turns) {
        ModelAdapter model = TestRuns.model(window, request -> {
            requests.add(request);
            return ScriptedModel.of(turns[Math.min(requests.size(), turns.length) - 1]).stream(request);
        });
        RunKit plain = TestRuns.kit(
                model, dev.bridle.tool.TestTools.in(folder, settings).toolbox(tools.toArray(Tool[]::new)), limits);
        RunKit kit = new RunKit(
                plain.agent(),
                plain.briefing(),
                plain.workspace(),
                model,
                plain.toolbox(),
                "test",
                limits,
                null,
                smallModel,
                plain.files());
        log = new MemoryLog("session", new Transcript(List.of(), Map.of()), thread, RunTelemetry.none());
        loop = new AgentLoop(log, "default", () -> Uni.createFrom().item(kit), TestRuns.loops(new Secrets()));
    }

    private void start(Turn... turns) {
        start(Map.of(), TestRuns.LIMITS, List.of(), turns);
    }

    private void send(Command command) {
        TestRuns.await(Uni.createFrom()
                .deferred(() -> loop.check(command))
                .invoke(() -> log.commit(new Commands(new Secrets(), 10).eventsFor(log.state(), command, "boss", null)))
                .chain(loop::drive)
                .runSubscriptionOn(thread));
    }

    private void configure(String options) {
        send(Command.parse("{\"type\": \"configure\", " + options + "}"));
    }

    private <T extends Event> List<T> all(Class<T> kind) {
        return TestRuns.only(kind, log.appended().events());
    }

    private Event.RunEnd end() {
        return TestRuns.endOf(log.appended().events());
    }

    private static Turn calls(String tool, String... inputs) {
        return Turn.of(IntStream.range(0, inputs.length)
                .mapToObj(i -> Block.toolCall("c" + i, tool, Json.parse(inputs[i])))
                .toArray(Block[]::new));
    }

    @Test
    void instructionsAndHistoryReachTheModelAndMetadataDoesNot() {
        start(Turn.text("Hello."));
        configure("""
                "options": {"instructions": "Be a clerk.", "metadata": {"tenant": "acme"}},
                "messages": [{"role": "system", "content": "In English."}, {"role": "user", "content": "Earlier?"},
                  {"role": "assistant", "content": "Yes."}]""");
        assertThat(requests).isEmpty();

        send(Command.Prompt.of("Hi."));

        assertThat(requests.get(0).messages())
                .extracting(Message::text)
                .containsExactly("Be brief.\n\nBe a clerk.\n\nIn English.", "Earlier?", "Yes.", "Hi.");
        assertThat(all(Event.RunStart.class).get(0).metadata()).isEqualTo(Map.of("tenant", "acme"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            "options": {"tools": [{"name": "bash", "inputSchema": {}}]} | a tool named 'bash' already
            "options": {"tools": [{"name": "a b", "inputSchema": {}}]} | 'tools[0].name'
            "options": {"tools": [{"name": "a", "inputSchema": {"required": 1}}]} | 'tools[0].inputSchema' is not a JSON Schema: 'required'
            "options": {"outputSchema": {"properties": {"a": {"type": "text"}}}} | 'properties/a/type'
            "options": {"outputSchema": {"$ref": "#/$defs/gone"}} | gone
            "options": {"outputSchema": {"$ref": "http://127.0.0.1:1/other.json"}} | no other document is read
            "options": {"tools": [{"name": "a", "inputSchema": {"type": "string"}}]} | must have the type 'object'
            "options": {"outputSchema": {"pattern": "("}} | is not a JSON Schema
            "options": {"metadata": {"a": 1}} | metadata.a: expected text
            "options": {}, "messages": [{"role": "assistant", "content": [{"type": "tool_call", "id": "x", "name": "a", "input": {}}]}] | lacks the result of x
            """)
    void badOptionsAreNamed(String options, String message) {
        start(Turn.text("Hello."));

        assertThatThrownBy(() -> configure(options))
                .isInstanceOf(Rejected.class)
                .hasMessageContaining(message);
        assertThat(log.state().lastSeq()).isZero();
    }

    @Test
    void neighboursWaitTogetherAndOnlyTheSameResultMayComeAgain() {
        start(calls("refund", "{\"amount\": 1}", "{\"amount\": 2}"), Turn.text("Done."));
        send(new Command.Configure(new SessionOptions(null, null, List.of(REFUND), null, null), null));
        send(Command.Prompt.of("Go."));
        assertThat(all(Event.ToolWaiting.class))
                .extracting(Event.ToolWaiting::callId)
                .containsExactly("c0", "c1");

        send(new Command.ToolResult("c1", "second", false, null));
        assertThat(log.state().next()).isEqualTo(Step.WAIT);
        send(new Command.ToolResult("c0", "first", false, null));
        send(new Command.ToolResult("c1", "second", false, null));

        assertThatThrownBy(() -> send(new Command.ToolResult("c1", "second", true, null)))
                .hasMessageContaining("not waiting");
        assertThat(requests.get(1).messages()).extracting(Message::text).endsWith("first", "second");
        assertThat(end().text()).isEqualTo("Done.");
    }

    @Test
    void aWaitThatLapsesGivesAnErrorResult() {
        start(
                Map.of(),
                TestRuns.LIMITS.withClientToolTimeout(Duration.ZERO.minusSeconds(1)),
                List.of(),
                calls("refund", "{\"amount\": 1}"),
                Turn.text("Sorry."));
        send(new Command.Configure(new SessionOptions(null, null, List.of(REFUND), null, null), null));
        send(Command.Prompt.of("Go."));

        assertThat(all(Event.ToolResult.class))
                .singleElement()
                .matches(result -> result.isError() && result.content().contains("in time"));
        assertThat(end().text()).isEqualTo("Sorry.");
    }

    @Test
    void aWaitLapsesOnTimeBehindOneThatNeverDoes() {
        start(
                Map.of(),
                new RunLimits(10, null, null, Duration.ofHours(1)),
                List.of(new Echo()),
                Turn.of(
                        Block.toolCall("c0", "refund", Json.object().put("amount", 1)),
                        Block.toolCall("c1", "echo", Json.object().put("amount", 1))));
        send(new Command.Configure(new SessionOptions(null, null, List.of(REFUND), null, null), null));
        send(Command.Prompt.of("Go."));

        assertThat(log.state().nextExpiry())
                .contains(all(Event.PermissionDecision.class).get(1).expiresAt());
    }

    @Test
    void aCompactionKeepsTheEndOfALongHistoryWordForWord() {
        start(Turn.text("A summary."), Turn.text("Shorter."));
        List<Message> history = IntStream.range(0, 600)
                .mapToObj(i -> {
                    String text = "turn-" + i + " some words".repeat(100);
                    return i % 2 == 0 ? Message.user(text) : Message.assistant(List.of(Block.text(text)));
                })
                .toList();
        send(new Command.Configure(SessionOptions.NONE, history));
        assertThat(log.state().history()).isEqualTo(history);

        send(Command.Prompt.of("Make that shorter."));

        assertThat(requests.get(1).messages())
                .containsSequence(history.subList(590, 600))
                .doesNotContain(history.get(0));
    }

    @Test
    void anApproversInputIsCheckedRunAndToldToTheModel() {
        start(
                Map.of("bridle.permissions.deny", "write_file(*.key)"),
                TestRuns.LIMITS,
                List.of(new Echo()),
                calls("echo", "{\"amount\": 900}"),
                Turn.of(Block.toolCall(
                        "w", "write_file", Json.object().put("path", "a.txt").put("content", ""))));
        send(Command.Prompt.of("Go."));

        assertThatThrownBy(() -> send(allow("c0", "{\"amount\": []}"))).hasMessageContaining("'amount'");
        send(allow("c0", "{\"amount\": 90}"));
        assertThatThrownBy(() -> send(allow("w", "{\"path\": \"a.key\", \"content\": \"\"}")))
                .hasMessageContaining("denied");

        assertThat(all(Event.ToolResult.class))
                .extracting(Event.ToolResult::content)
                .containsExactly("local paid 90");
        assertThat(requests.get(1).messages())
                .last()
                .extracting(Message::text)
                .isEqualTo("The approver changed this call's input to {\"amount\":90}\n\nlocal paid 90");
    }

    @Test
    void aToolAsksItsClientAndGoesOn() {
        start(
                Map.of("bridle.permissions.allow", "echo"),
                TestRuns.LIMITS,
                List.of(new Echo()),
                calls("echo", "{\"amount\": 0}"),
                Turn.text("Done."));
        send(Command.Prompt.of("Go."));
        assertThat(all(Event.ToolWaiting.class).get(0).input())
                .isEqualTo(Json.object().put("message", "How much?"));

        send(new Command.ToolResult("c0", "5", false, null));
        send(new Command.ToolResult("c0", "5", false, null));

        assertThat(all(Event.ToolResult.class))
                .extracting(Event.ToolResult::content)
                .containsExactly("asked: 5");
        TestRuns.assertSettled(log.appended().events());
    }

    @Test
    void anAnswerIsCorrectedTwiceAndARetryKeepsItsSchema() {
        start(
                Turn.text("Five."),
                Turn.text("{}"),
                Turn.text("{\"amount\": \"5\"}"),
                Turn.text("```JSON\n{\"amount\": 5, \"more\": [null]}\n```"));
        send(new Command.Prompt("How much?", null, null, Json.parse(AMOUNT)));
        assertThat(end().error().code()).isEqualTo("OUTPUT_INVALID");
        assertThat(requests)
                .hasSize(3)
                .allMatch(request -> request.responseSchema().equals(Json.parse(AMOUNT)));
        assertThat(requests.get(2).messages())
                .last()
                .extracting(Message::text)
                .asString()
                .contains("required property 'amount'");

        send(new Command.Retry("again"));
        send(new Command.Retry("again"));

        assertThat(requests).hasSize(4);
        assertThat(requests.get(3).messages()).isEqualTo(requests.get(2).messages());
        assertThat(end().output()).isEqualTo(Json.parse("{\"amount\": 5, \"more\": [null]}"));
        assertThatThrownBy(() -> send(new Command.Retry(null))).hasMessageContaining("failed or was cancelled");
        TestRuns.assertSettled(log.appended().events());
    }

    @Test
    void aCompactionOnRequestIsARunThatOnlySummarises() {
        start(Turn.text("A long answer. ".repeat(100)), Turn.text("They talked."), Turn.text("Next."));
        assertThatThrownBy(() -> send(new Command.Compact(null))).hasMessageContaining("with a history");
        send(Command.Prompt.of("The first request."));

        send(new Command.Compact("once"));
        send(new Command.Compact("once"));

        assertThat(end().stopReason()).isEqualTo(RunStop.FINAL_ANSWER);
        assertThat(all(Event.Compaction.class)).hasSize(1);
        assertThat(requests).hasSize(2);
        send(Command.Prompt.of("The second request."));
        assertThat(requests.get(2).messages().toString())
                .contains("They talked.", "The second request.")
                .doesNotContain("The first request.", "A long answer.");
    }

    @Test
    void aRunThatFailedCanBeRetriedAfterACompaction() {
        start(Turn.aborted("Stopped.", ""), Turn.text("Done."));
        send(Command.Prompt.of("The request."));

        send(new Command.Compact(null));
        send(new Command.Retry(null));

        assertThat(end().text()).isEqualTo("Done.");
        assertThat(requests.get(1).messages()).last().extracting(Message::text).isEqualTo("The request.");
    }

    @Test
    void aCallIsRequiredOnlyOnceAndACorrectionAllowsNone() {
        start(calls("list_files", "{}"), Turn.text("Five."), Turn.text("{\"amount\": 5}"));
        configure("\"options\": {\"sampling\": {\"toolChoice\": {\"mode\": \"required\"}}, \"outputSchema\": " + AMOUNT
                + "}");
        send(Command.Prompt.of("Go."));

        assertThat(requests)
                .extracting(request -> request.sampling().toolChoice())
                .containsExactly(Sampling.ToolChoice.REQUIRED, null, Sampling.ToolChoice.NONE);
    }

    @ParameterizedTest
    @CsvSource({"8192,", "128000, true"})
    void aSmallModelWorksBeforeItIsShownTheSchema(int configuredWindow, Boolean small) {
        window = configuredWindow;
        smallModel = small;
        start(calls("list_files", "{\"pattern\": \"pom.xml\"}"), Turn.text("Five."), Turn.text("{\"amount\": 5}"));
        send(new Command.Prompt("How much?", null, null, Json.parse(AMOUNT)));

        assertThat(requests).extracting(ModelRequest::responseSchema).containsExactly(null, null, Json.parse(AMOUNT));
        assertThat(requests.get(1).messages().toString()).doesNotContain("amount");
        assertThat(end().output()).isEqualTo(Json.parse("{\"amount\": 5}"));
        assertThat(end().findings()).isNull();
    }

    @Test
    void everyRunStoresThatItsModelIsNotSmallWhateverItsWindow() {
        window = 8_192;
        smallModel = false;
        start(Turn.text("{\"amount\": 5}"));
        send(new Command.Prompt("How much?", null, null, Json.parse(AMOUNT)));
        send(new Command.Prompt("And now?", null, null, Json.parse(AMOUNT)));

        assertThat(requests)
                .extracting(ModelRequest::responseSchema)
                .containsExactly(Json.parse(AMOUNT), Json.parse(AMOUNT));
        assertThat(all(Event.ContextBuilt.class))
                .map(built ->
                        Json.read(Json.write(built), Event.ContextBuilt.class).smallModel())
                .containsExactly(false, false);
    }

    @Test
    void aSchemaThatTakesForEverToCheckIsGivenUp() {
        ObjectNode doubling = Json.object().put("$ref", "#/$defs/0");
        ObjectNode levels = doubling.putObject("$defs");
        for (int i = 0; i < 40; i++) {
            JsonNode next = Json.object().put("$ref", "#/$defs/" + (i + 1));
            levels.putObject("" + i).putArray("allOf").add(next).add(next);
        }
        levels.putObject("40");

        assertThat(TypedAnswer.of("1", doubling).faults())
                .singleElement()
                .asString()
                .contains("too many steps");
        assertThat(TypedAnswer.of('"' + "a".repeat(80) + "!\"", Json.object().put("pattern", "^(.*a){25}$"))
                        .faults())
                .singleElement()
                .asString()
                .contains("too many steps");
    }

    private static Command allow(String callId, String input) {
        return new Command.Approve(callId, Decision.ALLOW, null, false, Json.parse(input));
    }

    /** Asks for the amount when it is given none. */
    private static final class Echo implements Tool {
        @Override
        public ToolSpec spec() {
            return ToolSpec.of("echo", "Pays.", AMOUNT);
        }

        @Override
        public Uni<ToolResult> call(JsonNode input, ToolContext context) {
            if (context.answer() != null) {
                return Uni.createFrom()
                        .item(ToolResult.of(context.answer().state() + ": "
                                + context.answer().content()));
            }
            return Uni.createFrom()
                    .item(
                            input.path("amount").asInt() == 0
                                    ? ToolResult.ask(Json.object().put("message", "How much?"), "asked")
                                    : ToolResult.of(context.user() + " paid " + input.path("amount")));
        }
    }
}
