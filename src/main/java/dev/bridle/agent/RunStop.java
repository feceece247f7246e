package dev.bridle.agent;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Why a run ended. */
public enum RunStop {
    FINAL_ANSWER,
    MAX_TURNS,
    BUDGET,
    LENGTH,
    REFUSAL,
    CANCELLED,
    ERROR;

    @JsonValue
    public String wireName() {
        return name().toLowerCase(Locale.ROOT);
    }
}
