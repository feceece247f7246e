package dev.bridle.config;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import io.smallrye.config.WithName;
import java.time.Duration;
import java.util.Optional;

/** Which MCP servers give tools. */
@ConfigMapping(prefix = "bridle")
public interface McpSettings {

    /** A JSON file with an {@code mcpServers} object. */
    @WithName("mcp.file")
    Optional<String> file();

    /** How long the first run waits for a server to start, before it goes on without that server's tools. */
    @WithName("mcp.start-wait")
    @WithDefault("15s")
    Duration startWait();
}
