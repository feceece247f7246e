package dev.bridle.session;

import static dev.bridle.agent.TestRuns.await;
import static dev.bridle.agent.TestRuns.calls;
import static dev.bridle.agent.TestRuns.following;
import static dev.bridle.agent.TestRuns.only;
import static dev.bridle.session.TestNode.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bridle.agent.AgentEvent;
import dev.bridle.agent.Command;
import dev.bridle.agent.Event;
import dev.bridle.agent.Stored;
import dev.bridle.model.scripted.Turn;
import dev.bridle.session.internal.watch.Watcher;
import dev.bridle.store.TestDatabases;
import io.smallrye.mutiny.helpers.test.AssertSubscriber;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class WatchingTest extends Cluster {

    @ParameterizedTest
    @EnumSource(TestDatabases.class)
    void aWatcherWhoComesMidReplyGetsTheTextSoFarAndThenTheRest(TestDatabases kind) {
        TestNode server = server(kind, gated("First half, ", "second half."));
        String id = server.start("Talk.");
        List<AgentEvent> early = server.watch(id, 0);
        until(() -> !streamed(early).isEmpty());

        List<AgentEvent> late = server.watch(id, 2);
        tools.gate.complete(null);
        List<Stored> stored = server.awaitIdle(id);

        until(() -> storedIn(early).equals(stored) && storedIn(late).equals(stored.subList(2, stored.size())));
        assertThat(List.of(streamed(early), streamed(late))).containsOnly("First half, second half.");
    }

    @Test
    void aNodeThatJoinsALoneNodeMidReplyGetsAllOfTheText() {
        TestNode lone = server(TestDatabases.POSTGRES, gated("First half, ", "second half."));
        String id = lone.start("Talk.");
        List<AgentEvent> near = lone.watch(id, 0);
        until(() -> !streamed(near).isEmpty());

        TestNode joined = server(TestDatabases.POSTGRES, following(Turn.text("Unused.")));
        until(() -> streamed(joined.watch(id, 0)).equals("First half, "));
        List<AgentEvent> far = joined.watch(id, 0);
        tools.gate.complete(null);
        List<Stored> stored = lone.awaitIdle(id);

        until(() -> storedIn(far).equals(stored));
        assertThat(streamed(far)).isEqualTo("First half, second half.");
    }

    @ParameterizedTest
    @EnumSource(TestDatabases.class)
    void aWatcherOnANodeThatHearsNoNoticesSeesEveryStepOfARunThatIsStillOpen(TestDatabases kind) {
        TestNode owner = node(kind, following(calls("a:read"), calls("b:slow"), Turn.text("Done.")))
                .serveByHand();
        TestNode other = node(kind, following(Turn.text("Unused."))).serveByHand();
        String id = owner.create();
        List<AgentEvent> seen = other.watch(id, 0);

        owner.send(id, Command.Prompt.of("Go."));
        until(() -> tools.ran.contains("b"));
        other.tick();

        until(() -> storedIn(seen).equals(owner.stored(id)));
        assertThat(only(Event.ToolStart.class, storedIn(seen))).hasSize(2);
    }

    @ParameterizedTest
    @EnumSource(TestDatabases.class)
    void promptsQueueOnceEachUpToTheLimitAndCanBeWithdrawn(TestDatabases kind) {
        settings.put("bridle.limits.queue-length", "2");
        TestNode server = server(kind, gated("One", "."));
        String id = server.start("Talk.");
        List<AgentEvent> seen = server.watch(id, 0);
        until(() -> !streamed(seen).isEmpty());

        for (String promptId : List.of("a", "a", "b")) {
            server.send(id, new Command.Prompt("prompt " + promptId, null, promptId));
        }
        assertThatThrownBy(() -> server.send(id, Command.Prompt.of("Too many.")))
                .hasMessageContaining("queue-length");
        server.send(id, new Command.Withdraw("b"));
        tools.gate.complete(null);

        assertThat(only(Event.UserMessage.class, server.awaitIdle(id)))
                .extracting(Event.UserMessage::text)
                .containsExactly("Talk.", "prompt a");
    }

    @Test
    void aReaderThatTakesNothingIsCutOffAndCanCatchUp() {
        TestNode server = server(TestDatabases.SQLITE, gated("", "x".repeat((int) Watcher.MAX_CHARS)));
        tools.gate.complete(null);
        String id = server.create();
        AssertSubscriber<Frame> stuck =
                server.sessions.frames(id, 0).subscribe().withSubscriber(AssertSubscriber.create(1));
        stuck.awaitItems(1, Duration.ofSeconds(60));

        server.send(id, Command.Prompt.of("One."));
        server.awaitIdle(id);
        server.send(id, Command.Prompt.of("Two."));
        server.awaitIdle(id);

        assertThat(stuck.awaitFailure(Duration.ofSeconds(60)).getFailure()).hasMessageContaining("fell behind");
        assertThat(only(Event.RunEnd.class, storedIn(server.watch(id, 0)))).hasSize(2);
    }

    @Test
    void anotherNodeShowsALongReplyFromItsMiddleAndCancelsIt() {
        String first = "🙂\u0001".repeat(5_000);
        TestNode one = server(TestDatabases.POSTGRES, gated(first, "never"));
        TestNode two = server(TestDatabases.POSTGRES, following(Turn.text("Not this one.")));
        String id = one.start("Talk.");
        List<AgentEvent> near = one.watch(id, 0);
        until(() -> !streamed(near).isEmpty());

        List<AgentEvent> far = two.watch(id, 0);
        until(() -> streamed(far).equals(first));
        assertThat(await(two.runs.list(Caller.LOCAL, true, 10)))
                .extracting(RunSummary::phase)
                .containsExactly("model_request");
        two.send(id, new Command.Cancel());

        List<Stored> stored = two.awaitIdle(id);
        until(() -> storedIn(far).equals(stored));
        assertThat(only(Event.RunEnd.class, stored))
                .extracting(Event.RunEnd::text)
                .containsExactly(first);
    }
}
