package dev.bridle.api.internal.request;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.schema.Json;
import org.jspecify.annotations.Nullable;

/** Reads the body of a route that refuses every unknown key. */
public final class StrictBody {
    private StrictBody() {}

    /** A missing body is an empty object. */
    public static <T> T read(@Nullable JsonNode body, Class<T> type) {
        return Json.convertStrictly(body == null ? Json.object() : body, type);
    }
}
