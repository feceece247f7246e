package dev.bridle.agent.internal.stream;

import dev.bridle.agent.AgentEvent;
import dev.bridle.agent.Event;
import dev.bridle.agent.EventLog;
import dev.bridle.agent.RunKit;
import dev.bridle.model.ModelEvent;
import dev.bridle.model.ModelRequest;
import dev.bridle.model.PartialReply;
import dev.bridle.schema.Block;
import dev.bridle.schema.Reply;
import dev.bridle.schema.StopReason;
import dev.bridle.schema.TokenUsage;
import dev.bridle.telemetry.Secrets;
import io.smallrye.mutiny.Uni;
import org.jspecify.annotations.Nullable;

/** One call of the model, from its stream to what watchers see and the log keeps. */
public final class ModelCall {
    private final EventLog log;
    private final RunKit kit;
    private final Masking masking;
    private final CallIds callIds;
    private final PartialReply soFar;
    private @Nullable TokenUsage usage;
    private long startNanos = System.nanoTime();
    private @Nullable Long firstChunkMillis;

    public ModelCall(EventLog log, RunKit kit, Secrets secrets) {
        this.log = log;
        this.kit = kit;
        this.masking = new Masking(secrets);
        this.callIds = new CallIds(log.state().context()::hasCall);
        this.soFar = new PartialReply(kit.model().name());
    }

    /**
     * A chunk's way through the loop. Before it, the model's own stream has decoded the provider's bytes and passed its
     * interceptors; after it, the log joins neighbouring deltas and hands them to each socket. All of that is on one event
     * loop.
     */
    public Uni<Event.AssistantMessage> make(ModelRequest request) {
        return kit.model().stream(request)
                .emitOn(log.executor())
                .invoke(this::measure)
                .map(this::repairCalls)
                .plug(masking::apply)
                .map(callIds::makeUnique)
                .invoke(soFar::add)
                .stage(events -> LastEvent.of(events, this::handOn))
                .map(this::message);
    }

    /** The reply as far as watchers saw it. */
    public Event.AssistantMessage cancelled() {
        Reply partial = soFar.cancelled();
        return message(new Reply(partial.content(), partial.stopReason(), partial.model(), usage, null, null));
    }

    private void measure(ModelEvent event) {
        if (event instanceof ModelEvent.Retry) {
            usage = null;
            firstChunkMillis = null;
            startNanos = System.nanoTime();
        } else if (event instanceof ModelEvent.Usage counted) {
            usage = counted.usage();
        } else if (firstChunkMillis == null
                && !(event instanceof ModelEvent.Start || event instanceof ModelEvent.Terminal)) {
            firstChunkMillis = (System.nanoTime() - startNanos) / 1_000_000;
        }
    }

    private ModelEvent repairCalls(ModelEvent event) {
        return event instanceof ModelEvent.Done done ? done.with(done.reply().mapCalls(kit.toolbox()::repair)) : event;
    }

    /** A retry holds the stream until it is committed, so that no watcher sees an attempt before the last is void. */
    private @Nullable Uni<Void> handOn(ModelEvent event) {
        if (event instanceof ModelEvent.Retry retry) {
            return log.append(new Event.ModelRetry(retry.model(), retry.error()));
        }
        showToWatchers(event);
        return null;
    }

    private void showToWatchers(ModelEvent event) {
        if (event instanceof ModelEvent.TextDelta delta) {
            log.emit(new AgentEvent.TextDelta(delta.text(), delta.index()));
        } else if (event instanceof ModelEvent.ReasoningDelta delta) {
            log.emit(new AgentEvent.ReasoningDelta(delta.text(), delta.index()));
        } else if (event instanceof ModelEvent.ToolCallStart start) {
            log.emit(new AgentEvent.ToolCallStart(start.id(), start.name()));
        } else if (event instanceof ModelEvent.ToolCallDelta delta) {
            log.emit(new AgentEvent.ToolCallDelta(delta.id(), delta.partialInput()));
        } else if (event instanceof ModelEvent.ToolCallDone done) {
            log.emit(new AgentEvent.ToolCallDone(done.id(), done.input()));
        }
    }

    private Event.AssistantMessage message(@Nullable ModelEvent last) {
        if (last instanceof ModelEvent.Terminal terminal) {
            return message(terminal.reply());
        }
        throw new IllegalStateException("the model's stream ended without 'done' or 'error'");
    }

    private Event.AssistantMessage message(Reply reply) {
        boolean broken = reply.stopReason() == StopReason.ERROR || reply.stopReason() == StopReason.CANCELLED;
        long counted = reply.usage() == null || reply.usage().inputTokens() == null
                ? 0
                : reply.usage().inputTokens();
        return new Event.AssistantMessage(
                reply.content().stream()
                        .filter(block -> !(broken && block instanceof Block.ToolCall))
                        .toList(),
                reply.stopReason(),
                reply.model(),
                reply.usage(),
                reply.cost(),
                reply.error(),
                Math.max(counted, log.state().context().estimatedTokens()),
                firstChunkMillis);
    }
}
