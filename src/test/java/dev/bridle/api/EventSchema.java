package dev.bridle.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.bridle.schema.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** The published schema of the events, as a judge. */
public final class EventSchema {
    static final JsonNode TREE = read();

    private static final Schema SCHEMA = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
            .getSchema(TREE);

    private EventSchema() {}

    public static List<String> faultsOf(JsonNode event) {
        return SCHEMA.validate(event).stream().map(Object::toString).toList();
    }

    private static JsonNode read() {
        try {
            return Json.parse(new String(new EventSchemaResource().schema(), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
