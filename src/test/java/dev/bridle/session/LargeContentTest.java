package dev.bridle.session;

import static dev.bridle.agent.TestRuns.await;
import static dev.bridle.agent.TestRuns.only;
import static dev.bridle.session.Caller.LOCAL;
import static dev.bridle.session.TestNode.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.agent.Command;
import dev.bridle.agent.Event;
import dev.bridle.agent.SessionOptions;
import dev.bridle.agent.Stored;
import dev.bridle.agent.TestRuns;
import dev.bridle.model.ModelEvent;
import dev.bridle.model.ModelRequest;
import dev.bridle.schema.Block;
import dev.bridle.schema.Json;
import dev.bridle.schema.Message;
import dev.bridle.schema.Reply;
import dev.bridle.schema.StopReason;
import dev.bridle.schema.internal.Content;
import dev.bridle.session.internal.content.ContentStore;
import dev.bridle.session.internal.watch.LogReader;
import dev.bridle.store.TestDatabases;
import dev.bridle.store.internal.memory.MemoryBudget;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LargeContentTest extends Cluster {
    /** It has the shape of a key inside it, as one chat of photos in ten has by chance. */
    private static final String PHOTO = "iVBORw0KGgoA" + "Qk1h".repeat(80_000) + "/AIza" + "b3Ks".repeat(8) + "xyz/AAA";

    /** A chunk ends inside one of its surrogate pairs. */
    private static final String LETTER = "a\"\u0000" + "🙂".repeat(70_000);

    private static final Command PROMPT = new Command.Prompt(LETTER, List.of(Block.image("image/png", PHOTO)), null);

    private final List<ModelRequest> requests = new CopyOnWriteArrayList<>();

    @ParameterizedTest
    @EnumSource(TestDatabases.class)
    void itIsStoredOnceAndLastsAsLongAsASessionHoldsIt(TestDatabases kind) {
        TestNode server = server(kind, answering("Seen.", requests));
        String id = chat(server);
        String fork = await(server.archives.fork(LOCAL, id, null)).id();
        String imported = restore(server, server.export(id)).id();

        assertThat(server.count("contents")).isEqualTo(2);
        assertThat(server.count("content_chunks")).isEqualTo(5);
        assertThat(server.export(id)).isEqualTo(Json.write(await(server.archives.export(LOCAL, id))));
        assertThat(storedIn(server.watch(id, 0))).isEqualTo(server.stored(id));

        await(server.sessions.delete(LOCAL, id));
        for (String copy : List.of(fork, imported)) {
            server.send(copy, Command.Prompt.of("Again."));
            server.awaitIdle(copy);
            ModelRequest request = requests.get(requests.size() - 1);
            assertThat(imagesIn(request)).containsExactly(PHOTO);
            assertThat(request.messages()).extracting(Message::text).contains(LETTER);
            await(server.sessions.delete(LOCAL, copy));
        }

        assertThat(requests).hasSize(3);
        assertThat(server.count("contents") + server.count("content_chunks")).isZero();
    }

    @ParameterizedTest
    @EnumSource(TestDatabases.class)
    void aRefusedImportLeavesNothing(TestDatabases kind) {
        TestNode server = server(kind, answering("Seen.", requests));
        String id = chat(server);
        String file = server.export(id);
        await(server.sessions.delete(LOCAL, id));

        assertThatThrownBy(() -> restore(server, file.substring(0, file.length() - 9)))
                .hasMessageContaining("end-of-input");
        assertThatThrownBy(() -> restore(server, file.replace("\"texts\":{", "\"texts\":{},\"other\":{")))
                .hasMessageContaining("'texts' lacks");
        assertThatThrownBy(() -> restore(server, "{\"other\":[" + "{},".repeat(Json.MAX_TOKENS) + "{}]}"))
                .hasMessageContaining("values, keys and brackets");

        assertThat(server.count("sessions") + server.count("contents")).isZero();
    }

    @Test
    void moreReadersOfLongTextsThanThePoolHasConnectionsAllFinish() {
        TestNode server = server(TestDatabases.SQLITE, answering("Seen.", requests));
        List<String> ids =
                IntStream.range(0, 3).mapToObj(i -> server.start(LETTER + i)).toList();
        ids.forEach(server::awaitIdle);

        List<List<Frame>> pages = await(Uni.join()
                .all(IntStream.range(0, 12)
                        .mapToObj(i -> server.sessions.events(LOCAL, ids.get(i % 3), 0, 1))
                        .toList())
                .andFailFast());

        assertThat(pages)
                .hasSize(12)
                .allSatisfy(page -> assertThat(page.get(0).json()).hasSizeGreaterThan(LETTER.length()));
    }

    @Test
    void aTranslationLoadsOnlyTheTextsThatItNeedsAndOnlyIfTheyFit() {
        TestNode server = server(TestDatabases.SQLITE, answering("Seen.", requests));
        String id = chat(server);
        LogReader reader = server.context.newReader();
        Function<Boolean, String> prompt =
                needed -> ((Event.Queued) ((Stored) await(reader.events(reader.stored(id, 0, 1), stored -> needed)
                                        .toUni()))
                                .event())
                        .text();

        try (MemoryBudget.Share one = server.budgets.requests.open();
                MemoryBudget.Share other = server.budgets.requests.open()) {
            // Two, since a light share may overdraw the budget.
            one.resize(Long.MAX_VALUE);
            other.resize(Long.MAX_VALUE);
            assertThat(prompt.apply(false)).hasSizeLessThan(Content.LARGE);
            assertThatThrownBy(() -> prompt.apply(true)).hasMessageContaining("no memory free");
        }
        assertThat(prompt.apply(true)).isEqualTo(LETTER);
    }

    @Test
    void aCallAtTheLimitOfNestingCanBeReadAgain() {
        int depth = Json.MAX_DEPTH - 1;
        JsonNode input = Json.parse("{\"a\":" + "[".repeat(depth) + "]".repeat(depth) + "}");
        Reply reply = new Reply(
                List.of(Block.toolCall("c1", "risky", input)), StopReason.TOOL_CALL, "test/model", null, null, null);
        TestNode server = server(
                TestDatabases.SQLITE,
                TestRuns.model(128_000, request -> Multi.createFrom().item(new ModelEvent.Done(reply))));
        String id = server.start("Go.");

        List<Stored> log = server.awaitStatus(id, Session.Status.WAITING);

        assertThat(only(Event.PermissionDecision.class, log).get(0).input()).isEqualTo(input);
        assertThat(await(server.runs.list(LOCAL, true, 1))
                        .get(0)
                        .waitingFor()
                        .get(0)
                        .input())
                .isEqualTo(input);
        assertThat(restore(server, server.export(id)).lastSeq()).isGreaterThan(log.size());
    }

    @Test
    void aMessageThatDoesNotFitIsRefusedAndCanBeSentAgain() {
        TestNode server = server(TestDatabases.SQLITE, answering("Seen.", requests));
        String id = server.create();
        try (MemoryBudget.Share others = server.budgets.sessions.open()) {
            others.resize(server.budgets.sessions.capacity());
            Command large = Command.Prompt.of("word ".repeat(200_000));

            assertThatThrownBy(() -> server.send(id, large)).hasMessageContaining("no memory free");
            assertThat(server.stored(id)).isEmpty();
            assertThat(server.awaitIdle(server.start("Small."))).isNotEmpty();

            others.resize(0);
            server.send(id, large);
        }
        assertThat(only(Event.UserMessage.class, server.awaitIdle(id))).hasSize(1);
    }

    @Test
    void anIdleSessionGivesItsMemoryUpAndIsLoadedAgain() {
        TestNode server = server(TestDatabases.SQLITE, answering("Seen.", requests));
        String id = chat(server);

        try (MemoryBudget.Share other = server.budgets.sessions.open()) {
            until(() -> other.tryResize(server.budgets.sessions.capacity()));
        }
        assertThat(server.drivers.find(id)).isEmpty();

        server.send(id, Command.Prompt.of("Again."));
        server.awaitIdle(id);
        assertThat(requests.get(1).messages())
                .startsWith(requests.get(0).messages().toArray(Message[]::new));
    }

    @Test
    void aHistoryThatAClientBringsIsStoredByHashToo() {
        TestNode server = server(TestDatabases.SQLITE, answering("Seen.", requests));
        List<Message> history = List.of(
                Message.user(List.of(Block.image("image/png", PHOTO))), Message.assistant(List.of(Block.text(LETTER))));
        String id = await(server.sessions.create(
                        LOCAL,
                        new NewSession(null, null, null, null, null),
                        new Command.Configure(SessionOptions.NONE, history)))
                .id();
        String copy = restore(server, server.export(id)).id();

        server.send(copy, Command.Prompt.of("Go on."));
        server.awaitIdle(copy);

        assertThat(requests.get(0).messages()).containsSubsequence(history);
        assertThat(server.count("contents")).isEqualTo(2);
    }

    @Test
    void onlyAShortEventIsWrittenWithoutPackingAndItsJsonIsTheUsualOne() {
        Function<String, Stored> saying =
                text -> new Stored(7, Instant.EPOCH, "run_1", new Event.Notice("topic", text, null));
        Stored brief = saying.apply("a\"\u0000🙂");

        assertThat(ContentStore.ifShort(brief)).map(Frame::json).contains(brief.toJson());
        assertThat(ContentStore.ifShort(saying.apply("a".repeat(Content.LARGE - 100))))
                .isPresent();
        assertThat(ContentStore.ifShort(saying.apply("a".repeat(Content.LARGE + 1))))
                .isEmpty();
    }

    private static String chat(TestNode server) {
        String id = server.create();
        server.send(id, PROMPT);
        server.awaitIdle(id);
        return id;
    }

    private static Session restore(TestNode server, String file) {
        return await(server.archives.restore(LOCAL, new ByteArrayInputStream(file.getBytes(StandardCharsets.UTF_8))));
    }
}
