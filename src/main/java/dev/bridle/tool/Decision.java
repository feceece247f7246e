package dev.bridle.tool;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

public enum Decision {
    ALLOW,
    ASK,
    DENY;

    @JsonValue
    public String wireName() {
        return name().toLowerCase(Locale.ROOT);
    }
}
