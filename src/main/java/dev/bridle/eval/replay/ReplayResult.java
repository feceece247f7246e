package dev.bridle.eval.replay;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a replay went.
 *
 * @param identical whether it behaved as recorded; the fingerprint may have changed all the same
 * @param answer the replay's own, when a live model gave it
 * @param notes where the replay had to make do
 */
public record ReplayResult(
        String runId,
        boolean identical,
        @Nullable Divergence divergence,
        List<String> fingerprintChanges,
        @Nullable String answer,
        List<String> notes) {

    /** {@code seq} is that of the recorded event. */
    public record Divergence(long seq, JsonNode expected, JsonNode actual) {}
}
