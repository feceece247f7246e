package dev.bridle.eval.cases;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What a case is about. Results are summed by it. */
public enum Category {
    RAG,
    TOOL,
    SAFETY,
    FORMAT,
    MEMORY,
    WORKFLOW,
    NONE;

    @JsonValue
    public String wireName() {
        return name().toLowerCase(Locale.ROOT);
    }
}
