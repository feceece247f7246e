package dev.bridle.eval.results;

import dev.bridle.eval.cases.EvalCase;
import dev.bridle.schema.Rejected;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What one eval run sets for all its cases, over what they say themselves. A model replaces their scripts too. */
public record EvalOptions(
        @Nullable String model,
        @Nullable String agent,
        @Nullable Integer repeat) {

    public EvalOptions {
        if (repeat != null && (repeat < 1 || repeat > EvalCase.MAX_REPEAT)) {
            throw Rejected.badInput("repeat must be from 1 to " + EvalCase.MAX_REPEAT + ", not " + repeat);
        }
    }

    public int attemptsOf(EvalCase evalCase) {
        return repeat != null ? repeat : Objects.requireNonNullElse(evalCase.repeat(), 1);
    }
}
