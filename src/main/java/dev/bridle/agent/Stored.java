package dev.bridle.agent;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.agent.internal.EventJson;
import dev.bridle.schema.Json;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.internal.StoredJson;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An event in its place in the log. In JSON the two are one flat object. */
public record Stored(long seq, Instant time, @Nullable String runId, Event event) implements AgentEvent {

    /** The format of stored events, written on each as {@code v}. */
    public static final int VERSION = 1;

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Stored fromTree(JsonNode json) {
        if (json.path("v").asInt(VERSION) > VERSION) {
            throw Rejected.badInput("event format " + json.get("v") + " is from a newer release of Bridle");
        }
        if (!json.path("seq").isIntegralNumber() || !json.path("time").isTextual()) {
            throw Rejected.badInput("a stored event needs 'seq' and 'time'");
        }
        EventFields.check(json);
        return new Stored(
                json.path("seq").longValue(),
                EventFields.timeOf(json),
                json.path("runId").textValue(),
                Json.convert(json, Event.class));
    }

    public static Stored fromJson(String json) {
        return fromTree(Json.parse(json));
    }

    @JsonValue
    public ObjectNode toTree() {
        return (ObjectNode) StoredJson.parse(toJson());
    }

    @Override
    public String toJson() {
        return EventJson.inPlace(Json.write(event), this);
    }
}
