package dev.bridle.eval.replay;

import dev.bridle.agent.Event;
import dev.bridle.agent.Stored;
import dev.bridle.context.Compactor;
import dev.bridle.eval.report.RunFacts;
import dev.bridle.model.Capabilities;
import dev.bridle.model.ModelAdapter;
import dev.bridle.model.ModelErrorCode;
import dev.bridle.model.ModelEvent;
import dev.bridle.model.ModelRequest;
import dev.bridle.schema.Block;
import dev.bridle.schema.Failure;
import dev.bridle.schema.Reply;
import dev.bridle.schema.StopReason;
import io.smallrye.mutiny.Multi;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;

/** Gives the recorded replies and summaries in order. Of the failed attempts only an overflow reaches the loop. */
final class RecordedModel implements ModelAdapter {
    private static final Failure EXHAUSTED =
            new Failure("NOT_RECORDED", "The loop asks the model again, and the recording has no further reply.");

    private final Queue<Reply> turns = new ArrayDeque<>();
    private final Queue<Reply> summaries = new ArrayDeque<>();
    private final String name;
    private final int windowTokens;

    RecordedModel(Recording recording) {
        RunFacts run = recording.run();
        name = run.start().fingerprint().model();
        windowTokens = recording.context().map(Event.ContextBuilt::windowTokens).orElse(Integer.MAX_VALUE);
        for (Stored stored : run.events()) {
            if (stored.event() instanceof Event.AssistantMessage said) {
                turns.add(new Reply(
                        said.content(), said.stopReason(), said.model(), said.usage(), said.cost(), said.error()));
            } else if (stored.event() instanceof Event.ModelRetry retry
                    && ModelErrorCode.MODEL_CONTEXT_OVERFLOW.matches(retry.error())) {
                turns.add(failed(retry.error()));
            } else if (stored.event() instanceof Event.Compaction done) {
                summaries.add(new Reply(
                        List.of(Block.text(done.summary())), StopReason.END, name, done.usage(), done.cost(), null));
            }
        }
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Capabilities capabilities() {
        return new Capabilities(false, true, true, windowTokens);
    }

    @Override
    public Multi<ModelEvent> stream(ModelRequest request) {
        return Multi.createFrom().item(() -> {
            Queue<Reply> source = Compactor.isSummaryRequest(request) ? summaries : turns;
            Reply reply = Objects.requireNonNullElseGet(source.poll(), () -> failed(EXHAUSTED));
            return reply.stopReason() == StopReason.ERROR ? new ModelEvent.Failed(reply) : new ModelEvent.Done(reply);
        });
    }

    private Reply failed(Failure error) {
        return new Reply(List.of(), StopReason.ERROR, name, null, null, error);
    }
}
