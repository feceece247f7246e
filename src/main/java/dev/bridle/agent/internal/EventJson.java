package dev.bridle.agent.internal;

import dev.bridle.agent.Stored;
import dev.bridle.schema.Json;

/** Writes a stored event's flat JSON. */
public final class EventJson {
    private EventJson() {}

    /** Adds the fields of its place in the log to the JSON of the event alone. */
    public static String inPlace(String event, Stored stored) {
        String runId = stored.runId();
        return new StringBuilder(event.length() + 128)
                .append(event, 0, event.length() - 1)
                .append(",\"seq\":")
                .append(stored.seq())
                .append(",\"time\":\"")
                .append(stored.time())
                .append(runId == null ? "\"" : "\",\"runId\":" + Json.write(runId))
                .append(",\"v\":" + Stored.VERSION + "}")
                .toString();
    }
}
