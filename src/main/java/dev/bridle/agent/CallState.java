package dev.bridle.agent;

import dev.bridle.schema.Block;
import dev.bridle.tool.Decision;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** How far one call of the current turn has come. */
final class CallState {
    final Block.ToolCall call;
    Event.@Nullable PermissionDecision decision;

    @Nullable
    Instant askedAt;

    @Nullable
    Instant startedAt;

    Event.@Nullable ToolResult result;

    CallState(Block.ToolCall call) {
        this.call = call;
    }

    boolean is(Decision wanted) {
        return decision != null && decision.decision() == wanted;
    }

    /** When the pending question lapses, if there is one and it does. */
    @Nullable
    Instant expiry() {
        return decision != null && is(Decision.ASK) ? decision.expiresAt() : null;
    }

    boolean hasExpired(Instant now) {
        Instant expiry = expiry();
        return expiry != null && !now.isBefore(expiry);
    }

    Event.PermissionDecision denial(String reason) {
        return new Event.PermissionDecision(
                call.id(), call.name(), call.inputOrEmpty(), Decision.DENY, reason, null, null, null);
    }

    Event.ToolResult failure(String content) {
        return new Event.ToolResult(call.id(), call.name(), content, null, true, null, null);
    }
}
