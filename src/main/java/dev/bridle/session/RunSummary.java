package dev.bridle.session;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A run in a list. One that has not ended has a {@code phase}, and the time that it has spent in it. */
public record RunSummary(
        String id,
        String sessionId,
        String user,
        String agent,
        String model,
        String traceId,
        long startSeq,
        @Nullable Long endSeq,
        Instant startedAt,
        @Nullable Instant endedAt,
        @Nullable String stopReason,
        @Nullable String phase,
        @Nullable Long phaseMillis) {}
