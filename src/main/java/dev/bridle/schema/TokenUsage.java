package dev.bridle.schema;

import org.jspecify.annotations.Nullable;

/**
 * Tokens as the provider counted them; a figure that it did not send is absent. Input includes the tokens read from and
 * written to a cache, and output includes reasoning.
 */
public record TokenUsage(
        @Nullable Long inputTokens,
        @Nullable Long outputTokens,
        @Nullable Long totalTokens,
        @Nullable Long cachedInputTokens,
        @Nullable Long cacheWriteTokens,
        @Nullable Long reasoningTokens) {

    public static TokenUsage of(long input, long output) {
        return new TokenUsage(input, output, input + output, null, null, null);
    }

    public static @Nullable TokenUsage sum(@Nullable TokenUsage a, @Nullable TokenUsage b) {
        if (a == null || b == null) {
            return a == null ? b : a;
        }
        return new TokenUsage(
                add(a.inputTokens, b.inputTokens),
                add(a.outputTokens, b.outputTokens),
                add(a.totalTokens, b.totalTokens),
                add(a.cachedInputTokens, b.cachedInputTokens),
                add(a.cacheWriteTokens, b.cacheWriteTokens),
                add(a.reasoningTokens, b.reasoningTokens));
    }

    /** What a budget is charged: the total, or as much of it as is known. */
    public static long spent(@Nullable TokenUsage usage) {
        if (usage == null) {
            return 0;
        }
        Long known = usage.totalTokens != null ? usage.totalTokens : add(usage.inputTokens, usage.outputTokens);
        return known == null ? 0 : known;
    }

    private static @Nullable Long add(@Nullable Long a, @Nullable Long b) {
        if (a == null || b == null) {
            return a == null ? b : a;
        }
        return a + b;
    }
}
