package dev.bridle.context;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bridle.context.Compactor.Compacted;
import dev.bridle.model.Capabilities;
import dev.bridle.model.ModelAdapter;
import dev.bridle.model.ModelErrorCode;
import dev.bridle.model.ModelEvent;
import dev.bridle.model.ModelRequest;
import dev.bridle.schema.Block;
import dev.bridle.schema.Json;
import dev.bridle.schema.Message;
import dev.bridle.schema.Reply;
import dev.bridle.schema.Role;
import dev.bridle.schema.StopReason;
import dev.bridle.schema.TokenUsage;
import dev.bridle.telemetry.SpanParent;
import io.smallrye.mutiny.Multi;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class CompactorTest {
    private static final int WINDOW = 4_000;

    private final Compactor compactor = new Compactor();

    @Test
    void keepsTheRequestAndTheNewestExchangeWordForWord() {
        History history = new History().request("Fix the build.");
        IntStream.range(0, 8).forEach(i -> history.calls(2, "result-" + i + " " + words(180)));
        Summariser model = new Summariser(request -> reply("the gist"));

        Compacted compacted = history.compact(model, false).orElseThrow();

        assertThat(compacted.summary()).isEqualTo("the gist");
        assertThat(compacted.usage()).isEqualTo(TokenUsage.of(9, 3));
        assertThat(history.text())
                .contains("the gist", "Fix the build.", "result-7")
                .doesNotContain("result-0");
        assertThat(model.requests).singleElement().matches(Compactor::isSummaryRequest);
        assertThat(model.requests.get(0).messages().get(1).text()).contains("Fix the build.", "result-0");
    }

    @Test
    void theNextSummaryIsToldTheLastOne() {
        History history = new History().request("Go.").calls(1, words(2_000)).calls(1, "small");
        history.compact(new Summariser(request -> reply("first-summary")), false);
        history.calls(1, words(2_000)).calls(1, "small");
        Summariser model = new Summariser(request -> reply("second-summary"));

        history.compact(model, false);

        assertThat(model.requests.get(0).messages().get(1).text()).contains("first-summary");
        assertThat(history.text()).contains("second-summary").doesNotContain("first-summary");
    }

    @Test
    void resultsThatTheModelHasNotReadStayWhileTheyFit() {
        History history = new History().request("Go.").calls(1, words(1_000)).calls(1, "unread " + words(2_200));

        assertThat(history.compact(new Summariser(request -> reply("gist")), false))
                .isPresent();

        assertThat(history.text()).contains("unread");
    }

    @Test
    void anExchangeLargerThanTheWindowIsCutToo() {
        History history = new History().request("Read it.").calls(1, words(10 * WINDOW));
        Summariser model = new Summariser(request -> reply("gist"));

        assertThat(history.compact(model, false)).isPresent();

        assertThat(history.conversation.messages()).extracting(Message::role).containsExactly(Role.USER, Role.USER);
        assertThat(size(model.requests.get(0))).isLessThanOrEqualTo(WINDOW);
    }

    @Test
    void aFailedOrEmptySummaryBecomesAnExtract() {
        for (Reply reply : List.of(failure(ModelErrorCode.MODEL_OVERLOADED), reply(" \n"))) {
            History history = new History()
                    .request("Go.")
                    .calls(1, "port 7443 " + words(3_000))
                    .calls(1, "small");

            Compacted compacted =
                    history.compact(new Summariser(request -> reply), false).orElseThrow();

            assertThat(compacted.summary()).contains("port 7443", "read_file");
        }
    }

    @Test
    void anOverflowCutsWhateverTheEstimateSaysAndShrinksASummaryRequestThatOverflows() {
        History history = new History().request("First.").say(words(1_500)).request("Second.");
        assertThat(compactor.isDue(history.conversation.tokens(), WINDOW)).isFalse();
        Summariser model =
                new Summariser(request -> Tokens.of(request.messages().get(1)) > 500
                        ? failure(ModelErrorCode.MODEL_CONTEXT_OVERFLOW)
                        : reply("gist"));

        assertThat(history.compact(model, true).orElseThrow().summary()).isEqualTo("gist");

        assertThat(model.requests).hasSize(2);
        assertThat(history.conversation.tokens()).isLessThan(100);
    }

    @Test
    void aRequestAloneCannotBeCompactedAndAsksNoModel() {
        Summariser model = new Summariser(request -> reply("gist"));

        assertThat(new History().request(words(2 * WINDOW)).compact(model, true))
                .isEmpty();
        assertThat(model.requests).isEmpty();
    }

    enum Kind {
        REQUEST,
        STEER,
        SAY,
        CALLS,
        COMPACT,
        OVERFLOW
    }

    record Step(Kind kind, int tokens, String alphabet) {}

    @Provide
    Arbitrary<List<Step>> steps() {
        return Combinators.combine(
                        Arbitraries.of(Kind.class),
                        Arbitraries.of(0, 1, 12, 40, 300, 2_500, 9_000),
                        Arbitraries.of("abc ", "字", "😀"))
                .as(Step::new)
                .list()
                .ofMaxSize(30);
    }

    @Property(tries = 200, seed = "5")
    void noSequenceOfCompactionsMakesAnInvalidOrLargerHistory(@ForAll("steps") List<Step> steps) {
        History history = new History().request("Begin.");
        for (Step step : steps) {
            String text = step.alphabet().repeat(step.tokens());
            switch (step.kind()) {
                case REQUEST -> history.request(text);
                case STEER -> history.add(Message.user(text));
                case SAY -> history.say(text);
                case CALLS -> history.calls(1 + step.tokens() % 3, text);
                case COMPACT, OVERFLOW -> compactAndCheck(history, text, step.kind() == Kind.OVERFLOW);
            }
        }
    }

    private void compactAndCheck(History history, String summary, boolean overflowed) {
        Conversation conversation = history.conversation;
        long before = conversation.tokens();
        List<Conversation.Entry> pinned =
                conversation.entries().stream().filter(conversation::isPinned).toList();
        Summariser model = new Summariser(request -> reply(summary));

        history.compact(model, overflowed).ifPresent(compacted -> {
            assertThat(conversation.tokens()).isLessThan(before);
            assertThat(compacted.summary()).isNotBlank();
            assertThat(compacted.summary().codePoints()).noneMatch(c -> Character.getType(c) == Character.SURROGATE);
        });

        assertThat(conversation.entries()).containsAll(pinned);
        assertThat(model.requests)
                .allSatisfy(request -> assertThat(size(request)).isLessThanOrEqualTo(WINDOW));
        List<String> open = new ArrayList<>();
        for (Message message : conversation.messages()) {
            if (message.role() == Role.TOOL) {
                assertThat(open.remove(message.toolCallId()))
                        .as("a result follows its call")
                        .isTrue();
            } else {
                assertThat(open).isEmpty();
                message.toolCalls().forEach(call -> open.add(call.id()));
            }
        }
        assertThat(open).isEmpty();
    }

    private static long size(ModelRequest request) {
        return request.messages().stream().mapToLong(Tokens::of).sum() + request.maxOutputTokens();
    }

    private static String words(int tokens) {
        return "abc ".repeat(tokens);
    }

    private static Reply reply(String text) {
        return new Reply(List.of(Block.text(text)), StopReason.END, "test/model", TokenUsage.of(9, 3), null, null);
    }

    private static Reply failure(ModelErrorCode code) {
        return new Reply(
                List.of(Block.text("partial")), StopReason.ERROR, "test/model", null, null, code.failure("no"));
    }

    private final class History {
        final Conversation conversation = new Conversation();
        private long seq;

        History request(String text) {
            conversation.addRequest(++seq, Message.user(text));
            return this;
        }

        History say(String text) {
            return add(Message.assistant(text));
        }

        History add(Message message) {
            conversation.add(++seq, message);
            return this;
        }

        History calls(int count, String result) {
            List<Block> calls = IntStream.range(0, count)
                    .<Block>mapToObj(i -> Block.toolCall(seq + "-" + i, "read_file", Json.object()))
                    .toList();
            add(Message.assistant(calls));
            seq += count;
            Block.only(Block.ToolCall.class, calls)
                    .forEach(call -> conversation.add(seq, Message.toolResult(call.id(), result)));
            return this;
        }

        Optional<Compacted> compact(ModelAdapter model, boolean overflowed) {
            Optional<Compacted> compacted = compactor
                    .compact(conversation, 200, model, SpanParent.none(), overflowed)
                    .await()
                    .indefinitely();
            compacted.ifPresent(done -> conversation.compact(done.throughSeq(), done.summary()));
            return compacted;
        }

        String text() {
            return Json.write(conversation.messages());
        }
    }

    private static final class Summariser implements ModelAdapter {
        final List<ModelRequest> requests = new ArrayList<>();
        private final Function<ModelRequest, Reply> answer;

        Summariser(Function<ModelRequest, Reply> answer) {
            this.answer = answer;
        }

        @Override
        public String name() {
            return "test/model";
        }

        @Override
        public Capabilities capabilities() {
            return new Capabilities(true, true, true, WINDOW);
        }

        @Override
        public Multi<ModelEvent> stream(ModelRequest request) {
            requests.add(request);
            Reply reply = answer.apply(request);
            return Multi.createFrom()
                    .item(reply.error() == null ? new ModelEvent.Done(reply) : new ModelEvent.Failed(reply));
        }
    }
}
