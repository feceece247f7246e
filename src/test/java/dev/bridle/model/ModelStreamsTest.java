package dev.bridle.model;

import static dev.bridle.model.Upstream.HELLO;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bridle.model.scripted.ScriptedModel;
import dev.bridle.model.scripted.Turn;
import dev.bridle.schema.Block;
import dev.bridle.schema.Reply;
import dev.bridle.schema.StopReason;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.helpers.test.AssertSubscriber;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ModelStreamsTest {
    private static final String START =
            Vendor.OPENAI_CHAT.frame("{\"choices\":[{\"delta\":{\"content\":\"So far\"}}]}");

    @AutoClose
    private final Upstream upstream = new Upstream().provider("p", Vendor.OPENAI_CHAT);

    @Test
    void copiesShareOneRequestAndAreReadAtTheirOwnPace() {
        ScriptedModel model = ScriptedModel.of(Turn.text("one two three"));
        List<Multi<ModelEvent>> copies = ModelStreams.copy(model.stream(HELLO), 2);

        AssertSubscriber<ModelEvent> slow = copies.get(0).subscribe().withSubscriber(AssertSubscriber.create(1));
        List<ModelEvent> fast = copies.get(1).collect().asList().await().indefinitely();

        assertThat(Contract.check(fast).text()).isEqualTo("one two three");
        assertThat(slow.getItems()).hasSize(1);
        assertThat(slow.request(100).assertCompleted().getItems()).isEqualTo(fast);
        assertThat(model.requests()).hasSize(1);
    }

    @Test
    void theRequestIsClosedWhenItsLastReaderLeaves() {
        upstream.stallsAfter(START);
        List<Multi<ModelEvent>> copies = ModelStreams.copy(upstream.models().resolve("p/m").stream(HELLO), 2);

        copies.get(0).subscribe().with(event -> {}).cancel();
        AssertSubscriber<ModelEvent> staying = copies.get(1).subscribe().withSubscriber(AssertSubscriber.create(100));
        staying.awaitItems(2, Upstream.PATIENCE);
        assertThat(upstream.last().dropped()).isNotDone();
        staying.cancel();

        assertThat(upstream.last().dropped()).succeedsWithin(Upstream.PATIENCE);
    }

    @Test
    void anAbortedReplyKeepsItsTextAndClosesItsRequest() {
        upstream.stallsAfter(START);
        CompletableFuture<Void> abort = new CompletableFuture<>();
        AssertSubscriber<ModelEvent> reader = ModelStreams.abortable(
                        upstream.models().resolve("p/m"), HELLO, abort)
                .subscribe()
                .withSubscriber(AssertSubscriber.create(100));
        reader.awaitItems(2, Upstream.PATIENCE);

        abort.complete(null);

        Reply reply = ((ModelEvent.Failed) reader.awaitCompletion().getLastItem()).reply();
        assertThat(reply).extracting(Reply::stopReason, Reply::text).containsExactly(StopReason.CANCELLED, "So far");
        assertThat(upstream.last().dropped()).succeedsWithin(Upstream.PATIENCE);
    }

    @Test
    void theReplySoFarCanBeReadAfterEachEvent() {
        PartialReply partial = new PartialReply("p/m");

        List<String> seen = ScriptedModel.of(Turn.text("one two")).stream(HELLO)
                .invoke(partial::add)
                .map(event -> Block.textOf(partial.content()))
                .collect()
                .asList()
                .await()
                .indefinitely();

        assertThat(seen).containsExactly("", "one ", "one two", "one two");
    }
}
