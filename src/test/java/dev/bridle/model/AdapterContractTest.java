package dev.bridle.model;

import static dev.bridle.model.Upstream.HELLO;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bridle.model.scripted.MockAdapter;
import dev.bridle.model.scripted.ScriptedModel;
import dev.bridle.model.scripted.Turn;
import dev.bridle.schema.Block;
import dev.bridle.schema.Json;
import dev.bridle.schema.Reply;
import dev.bridle.schema.StopReason;
import dev.bridle.schema.TokenUsage;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The same cases for every adapter: each dialect streamed and whole, a chain, and the two test models. */
class AdapterContractTest {
    private static final Turn TURN = Turn.of(
                    Block.reasoning(Vendor.REASONING),
                    Block.text(Vendor.TEXT),
                    Block.toolCall("", "add", Json.object().put("a", 1)),
                    Block.toolCall("", "now", Json.object()))
            .withUsage(new TokenUsage(30L, 12L, 42L, 10L, null, null));

    @AutoClose
    private final Upstream upstream = new Upstream();

    static Stream<String> adapters() {
        return Stream.concat(
                Arrays.stream(Vendor.values()).flatMap(vendor -> Stream.of(vendor + " streamed", vendor + " whole")),
                Stream.of("scripted", "mock", "chain"));
    }

    @ParameterizedTest
    @MethodSource("adapters")
    void givesTheSameReply(String kind) {
        Reply reply = Contract.check(Upstream.events(adapter(kind, false), HELLO));

        assertThat(reply.content())
                .hasExactlyElementsOfTypes(
                        Block.Reasoning.class, Block.Text.class, Block.ToolCall.class, Block.ToolCall.class);
        assertThat(Contract.reasoning(reply)).isEqualTo(Vendor.REASONING);
        assertThat(reply.text()).isEqualTo(Vendor.TEXT);
        assertThat(Contract.calls(reply)).containsExactly("add{\"a\":1}", "now{}");
        assertThat(reply.stopReason()).isEqualTo(StopReason.TOOL_CALL);
        assertThat(reply.usage())
                .extracting(
                        TokenUsage::inputTokens,
                        TokenUsage::outputTokens,
                        TokenUsage::totalTokens,
                        TokenUsage::cachedInputTokens)
                .containsExactly(30L, 12L, 42L, 10L);
    }

    @ParameterizedTest
    @MethodSource("adapters")
    void completesWithAFailureInsteadOfThrowing(String kind) {
        ModelAdapter model = adapter(kind, true);

        Reply reply = model.complete(HELLO).await().atMost(Upstream.PATIENCE);

        assertThat(reply.stopReason()).isEqualTo(StopReason.ERROR);
        assertThat(reply.model()).isEqualTo(model.name());
        assertThat(reply.error().code()).isEqualTo("MODEL_AUTH_FAILED");
        assertThat(reply.error().message()).contains("Who are you?");
    }

    @ParameterizedTest
    @MethodSource("adapters")
    void aCallThatWasCancelledBeforehandGivesOnlyItsEnd(String kind) {
        ModelAdapter model = adapter(kind, false);

        List<ModelEvent> events = ModelStreams.abortable(model, HELLO, CompletableFuture.completedFuture(null))
                .collect()
                .asList()
                .await()
                .indefinitely();

        assertThat(events)
                .singleElement()
                .isInstanceOfSatisfying(
                        ModelEvent.Failed.class,
                        failed -> assertThat(failed.reply().stopReason()).isEqualTo(StopReason.CANCELLED));
        assertThat(upstream.requests).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aStreamThatStopsEarlyFailsAndKeepsItsText(Vendor vendor) {
        String lines = vendor.events.strip();
        upstream.provider("p", vendor).says(vendor.frame(lines.substring(0, lines.lastIndexOf('\n'))));

        Reply reply = Contract.check(
                Upstream.events(upstream.models().membersOf("p/m").get(0), HELLO));

        assertThat(reply.error().code()).isEqualTo("MODEL_BAD_RESPONSE");
        assertThat(reply.text()).isEqualTo(Vendor.TEXT);
    }

    private ModelAdapter adapter(String kind, boolean fails) {
        Turn turn = fails ? Turn.error(ModelErrorCode.MODEL_AUTH_FAILED, "Who are you?", "") : TURN;
        return switch (kind) {
            case "scripted" -> ScriptedModel.of(turn);
            case "mock" -> new MockAdapter(turn);
            case "chain" -> upstream.models().around(ScriptedModel.of(turn));
            default -> overHttp(Vendor.valueOf(kind.substring(0, kind.indexOf(' '))), kind.endsWith("streamed"), fails);
        };
    }

    private ModelAdapter overHttp(Vendor vendor, boolean streaming, boolean fails) {
        upstream.provider("p", vendor, "streaming=" + streaming);
        if (fails) {
            upstream.refuses(401, "Who are you?");
        } else {
            upstream.says(streaming ? vendor.stream() : vendor.whole);
        }
        return upstream.models().membersOf("p/m").get(0);
    }
}
