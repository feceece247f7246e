package dev.bridle.tool.mcp;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** How to reach a server. */
sealed interface ServerAddress {
    record Stdio(List<String> command, Map<String, String> environment, Path folder) implements ServerAddress {}

    record Http(URI url, Map<String, String> headers) implements ServerAddress {}
}
