package dev.bridle.agent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.model.ModelEvent;
import dev.bridle.schema.Block;
import dev.bridle.schema.Failure;
import dev.bridle.schema.Ids;
import dev.bridle.schema.Reply;
import dev.bridle.schema.StopReason;
import dev.bridle.schema.TokenUsage;
import dev.bridle.telemetry.Secrets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns one model call into what watchers and the log get: secrets masked, and call ids unique in the session. */
final class ReplyRelay {
    private final EventLog log;
    private final Secrets secrets;
    private final Map<String, String> callIds = new HashMap<>();
    private final Map<String, Secrets.Stream> callInputs = new HashMap<>();
    private String model;
    private MaskedText text;
    private MaskedText reasoning;
    private @Nullable TokenUsage usage;
    private long startNanos = System.nanoTime();
    private @Nullable Long firstChunkMillis;

    ReplyRelay(EventLog log, Secrets secrets, String model) {
        this.log = log;
        this.secrets = secrets;
        this.model = model;
        this.text = newText();
        this.reasoning = newReasoning();
    }

    void show(ModelEvent event) {
        if (event instanceof ModelEvent.Start start) {
            model = start.model();
            return;
        }
        if (firstChunkMillis == null) {
            firstChunkMillis = (System.nanoTime() - startNanos) / 1_000_000;
        }
        if (event instanceof ModelEvent.TextDelta delta) {
            text.push(delta.text());
        } else if (event instanceof ModelEvent.ReasoningDelta delta) {
            reasoning.push(delta.text());
        } else if (event instanceof ModelEvent.ToolCallStart start) {
            log.emit(new AgentEvent.ToolCallStart(sessionWideId(start.id()), secrets.mask(start.name())));
        } else if (event instanceof ModelEvent.ToolCallDelta delta) {
            showInput(delta.id(), inputOf(delta.id()).push(delta.partialInput()));
        } else if (event instanceof ModelEvent.ToolCallDone done) {
            showInput(done.id(), inputOf(done.id()).flush());
            log.emit(new AgentEvent.ToolCallDone(sessionWideId(done.id()), mask(done.input())));
        } else if (event instanceof ModelEvent.Usage counted) {
            usage = counted.usage();
        }
    }

    /** Forgets the failed attempt, and gives the event that says so. */
    Event retry(ModelEvent.Retry retry) {
        text = newText();
        reasoning = newReasoning();
        callIds.clear();
        callInputs.clear();
        usage = null;
        firstChunkMillis = null;
        startNanos = System.nanoTime();
        return new Event.ModelRetry(retry.model(), mask(retry.error()));
    }

    /** The reply as far as it came. */
    Reply cancelled() {
        List<Block> content = new ArrayList<>();
        if (!reasoning.finish().isEmpty()) {
            content.add(Block.reasoning(reasoning.finish()));
        }
        if (!text.finish().isEmpty()) {
            content.add(Block.text(text.finish()));
        }
        return new Reply(content, StopReason.CANCELLED, model, usage, null, null);
    }

    Event.AssistantMessage finish(Reply reply) {
        reasoning.finish();
        text.finish();
        boolean broken = reply.stopReason() == StopReason.ERROR || reply.stopReason() == StopReason.CANCELLED;
        Set<String> taken = new HashSet<>();
        List<Block> content = reply.content().stream()
                .filter(block -> !(broken && block instanceof Block.ToolCall))
                .map(block -> block instanceof Block.ToolCall call ? clean(call, taken) : mask(block))
                .toList();
        long counted = reply.usage() == null || reply.usage().inputTokens() == null
                ? 0
                : reply.usage().inputTokens();
        return new Event.AssistantMessage(
                content,
                reply.stopReason(),
                reply.model(),
                reply.usage(),
                reply.cost(),
                reply.error() == null ? null : mask(reply.error()),
                Math.max(counted, log.state().estimatedTokens()),
                firstChunkMillis);
    }

    private MaskedText newText() {
        return new MaskedText(secrets, (piece, index) -> log.emit(new AgentEvent.TextDelta(piece, index)));
    }

    private MaskedText newReasoning() {
        return new MaskedText(secrets, (piece, index) -> log.emit(new AgentEvent.ReasoningDelta(piece, index)));
    }

    private Secrets.Stream inputOf(String id) {
        return callInputs.computeIfAbsent(id, unseen -> secrets.stream());
    }

    private void showInput(String id, String piece) {
        if (!piece.isEmpty()) {
            log.emit(new AgentEvent.ToolCallDelta(sessionWideId(id), piece));
        }
    }

    /** Some providers number their calls afresh in every reply. */
    private String sessionWideId(String id) {
        return callIds.computeIfAbsent(
                id, own -> own.isEmpty() || log.state().callIds.contains(own) ? Ids.random("call") : own);
    }

    private Block clean(Block.ToolCall call, Set<String> taken) {
        String id = sessionWideId(call.id());
        return new Block.ToolCall(
                taken.add(id) ? id : Ids.random("call"),
                secrets.mask(call.name()),
                mask(call.input()),
                call.rawInput() == null ? null : secrets.mask(call.rawInput()),
                call.error() == null ? null : mask(call.error()),
                call.provider(),
                call.opaque());
    }

    /** A block whose text changes loses its signature, which would no longer match. */
    private Block mask(Block block) {
        if (block instanceof Block.Text said) {
            String masked = secrets.mask(said.text());
            return masked.equals(said.text()) ? block : Block.text(masked);
        }
        if (block instanceof Block.Reasoning thought) {
            String masked = secrets.mask(thought.text());
            return masked.equals(thought.text()) ? block : Block.reasoning(masked);
        }
        return block;
    }

    private @Nullable JsonNode mask(@Nullable JsonNode input) {
        return input == null ? null : secrets.mask(input);
    }

    private Failure mask(Failure failure) {
        return new Failure(failure.code(), secrets.mask(failure.message()));
    }
}
