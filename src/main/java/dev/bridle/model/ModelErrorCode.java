package dev.bridle.model;

import dev.bridle.schema.Failure;
import org.jspecify.annotations.Nullable;

/** The ways in which a model call fails, whatever the vendor calls them. */
public enum ModelErrorCode {
    MODEL_AUTH_FAILED,
    MODEL_RATE_LIMITED,
    MODEL_OVERLOADED,
    MODEL_TIMEOUT,
    MODEL_CONTEXT_OVERFLOW,
    MODEL_BAD_REQUEST,
    MODEL_BAD_RESPONSE;

    public Failure failure(String message) {
        return new Failure(name(), message);
    }

    public boolean matches(@Nullable Failure failure) {
        return failure != null && failure.code().equals(name());
    }
}
