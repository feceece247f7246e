package dev.bridle.agent.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.config.UserPaths;
import dev.bridle.config.internal.AnswerSettings;
import dev.bridle.schema.internal.Rejections;
import dev.bridle.schema.internal.SchemaFiles;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The schemas that the settings give agents' answers. */
@Singleton
public final class OutputSchemas {
    private final Map<String, JsonNode> byAgent = new HashMap<>();

    OutputSchemas(AnswerSettings settings) {
        settings.agents().forEach((name, agent) -> agent.outputSchemaFile().ifPresent(file -> read(name, file)));
    }

    public @Nullable JsonNode of(String agent) {
        return byAgent.get(agent);
    }

    private void read(String agent, String file) {
        String setting = "bridle.agents." + agent + ".output-schema-file";
        byAgent.put(agent, Rejections.inSetting(setting, () -> SchemaFiles.read(UserPaths.resolve(file))));
    }
}
