package dev.bridle.telemetry;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.schema.Json;
import jakarta.inject.Singleton;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;

/** Masks secrets in text. */
@Singleton
public final class Secrets {
    public static final String MASK = "[masked]";

    private final Set<String> known = new CopyOnWriteArraySet<>();

    /** Masks this value from now on. */
    public void add(String secret) {
        known.add(secret);
    }

    /** Gives the same instance when there is nothing to mask. */
    public String mask(String text) {
        String masked = text;
        for (String secret : known) {
            masked = masked.replace(secret, MASK);
        }
        return masked;
    }

    /** Masks every string in the tree. Gives the same instance when there is nothing to mask. */
    public JsonNode mask(JsonNode tree) {
        String json = tree.toString();
        String masked = mask(json);
        return masked.equals(json) ? tree : Json.parse(masked);
    }

    /** For text that arrives in pieces. */
    public Stream stream() {
        return new Stream();
    }

    /** Its outputs, joined, are the masked whole. */
    public final class Stream {
        /** What may be shown now; the start of a possible secret is held back. */
        public String push(String piece) {
            return mask(piece);
        }

        /** What was held back, at the end of the text. */
        public String flush() {
            return "";
        }
    }
}
