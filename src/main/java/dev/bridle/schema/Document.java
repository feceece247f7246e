package dev.bridle.schema;

import java.util.Map;

/** A passage of text that can be retrieved and cited. */
public record Document(String id, String content, Map<String, String> metadata) {

    public Document {
        metadata = Map.copyOf(metadata);
    }
}
