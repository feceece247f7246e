package dev.bridle.agent;

import dev.bridle.model.ModelErrorCode;
import dev.bridle.schema.Block;
import dev.bridle.schema.TokenUsage;
import dev.bridle.tool.Decision;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The fold of one run's events. */
final class RunState {
    final String id;
    final Event.RunStart start;
    final Instant startedAt;
    Event.@Nullable ContextBuilt context;
    boolean hasRequest;
    boolean cancelRequested;
    int turns;
    String lastText = "";

    @Nullable
    TokenUsage usage;

    @Nullable
    Double cost;

    /** The last reply, for as long as nothing has been said after it. */
    Event.@Nullable AssistantMessage reply;

    /** The calls of the last reply, in the model's order, until all have results. */
    final Map<String, CallState> calls = new LinkedHashMap<>();

    /** The files of the passages that were retrieved; absent when the run never searched. */
    @Nullable
    Set<String> sources;

    /** Whether the provider refused the current turn's request as too large. */
    boolean overflowed;

    /** Whether the history was compacted since the last reply or overflow. */
    boolean compacted;

    RunState(String id, Event.RunStart start, Instant startedAt) {
        this.id = id;
        this.start = start;
        this.startedAt = startedAt;
    }

    void apply(Stored stored) {
        Event event = stored.event();
        if (event instanceof Event.ContextBuilt built) {
            context = built;
        } else if (event instanceof Event.UserMessage) {
            hasRequest = true;
            reply = null;
        } else if (event instanceof Event.AssistantMessage message) {
            replied(message);
        } else if (event instanceof Event.ModelRetry retry) {
            if (ModelErrorCode.MODEL_CONTEXT_OVERFLOW.matches(retry.error())) {
                overflowed = true;
                compacted = false;
            }
        } else if (event instanceof Event.Compaction compaction) {
            compacted = true;
            spend(compaction.usage(), compaction.cost());
        } else if (event instanceof Event.PermissionDecision decision) {
            CallState call = call(decision.callId());
            call.decision = decision;
            if (decision.decision() == Decision.ASK) {
                call.askedAt = stored.time();
            }
        } else if (event instanceof Event.ToolStart started) {
            call(started.callId()).startedAt = stored.time();
        } else if (event instanceof Event.ToolResult result) {
            answered(result);
        }
    }

    List<CallState> openCalls() {
        return calls.values().stream().filter(call -> call.result == null).toList();
    }

    /** The system prompt and the tool specs. */
    long overheadTokens() {
        return context == null ? 0 : context.tokens();
    }

    CallState call(String callId) {
        CallState call = calls.get(callId);
        if (call == null || call.result != null) {
            throw new IllegalStateException("call " + callId + " is not open");
        }
        return call;
    }

    private void replied(Event.AssistantMessage message) {
        turns++;
        reply = message;
        lastText = Block.textOf(message.content());
        overflowed = false;
        compacted = false;
        spend(message.usage(), message.cost());
        Block.only(Block.ToolCall.class, message.content()).forEach(call -> calls.put(call.id(), new CallState(call)));
    }

    private void answered(Event.ToolResult result) {
        call(result.callId()).result = result;
        if (result.passages() != null) {
            Set<String> found = sources == null ? new LinkedHashSet<>() : sources;
            result.passages().forEach(passage -> found.add(passage.source()));
            sources = found;
        }
    }

    private void spend(@Nullable TokenUsage moreTokens, @Nullable Double moreCost) {
        usage = TokenUsage.sum(usage, moreTokens);
        if (moreCost != null) {
            cost = cost == null ? moreCost : cost + moreCost;
        }
    }
}
