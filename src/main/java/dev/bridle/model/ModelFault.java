package dev.bridle.model;

import dev.bridle.schema.Failure;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Stops the reading of a reply. It never leaves an adapter, which turns it into {@link ModelEvent.Failed}. */
public final class ModelFault extends RuntimeException {
    private final ModelErrorCode code;
    private final @Nullable Duration retryAfter;

    public ModelFault(ModelErrorCode code, String message) {
        this(code, message, null);
    }

    public ModelFault(ModelErrorCode code, String message, @Nullable Duration retryAfter) {
        super(message, null, false, false);
        this.code = code;
        this.retryAfter = retryAfter;
    }

    public static ModelFault badResponse(String message) {
        return new ModelFault(ModelErrorCode.MODEL_BAD_RESPONSE, message);
    }

    public Failure failure() {
        return code.failure(String.valueOf(getMessage()));
    }

    public @Nullable Duration retryAfter() {
        return retryAfter;
    }
}
