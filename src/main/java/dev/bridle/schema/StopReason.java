package dev.bridle.schema;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Why a model's reply ended. */
public enum StopReason {
    END,
    TOOL_CALL,
    LENGTH,
    REFUSAL,
    CANCELLED,
    ERROR;

    @JsonValue
    public String wireName() {
        return name().toLowerCase(Locale.ROOT);
    }
}
