package dev.bridle.schema;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

public enum Role {
    SYSTEM,
    USER,
    ASSISTANT,
    TOOL;

    @JsonValue
    public String wireName() {
        return name().toLowerCase(Locale.ROOT);
    }
}
