package dev.bridle.agent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.schema.Json;
import java.util.List;
import java.util.Map;

/** Everything in Bridle's own set-up that shapes a run. The same set-up gives the same values on any machine. */
public record Fingerprint(
        String model,
        String systemPromptHash,
        String toolSchemaHash,
        String skillSetHash,
        String contextPolicyVersion,
        String permissionPolicyVersion,
        String recoveryPolicyVersion) {

    /** The names of the fields that differ. */
    public List<String> changesFrom(Fingerprint other) {
        JsonNode theirs = Json.tree(other);
        return Json.tree(this).properties().stream()
                .filter(field -> !field.getValue().equals(theirs.get(field.getKey())))
                .map(Map.Entry::getKey)
                .toList();
    }
}
