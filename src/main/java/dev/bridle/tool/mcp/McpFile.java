package dev.bridle.tool.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.UserFiles;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** Reads the {@code mcpServers} file that MCP clients share. What it cannot honour it refuses by name. */
final class McpFile {
    /** Two underscores part a server's name from its tool's. */
    private static final String SERVER_NAME = "(?!.*__)[A-Za-z][A-Za-z0-9_-]{0,31}";

    private McpFile() {}

    /** The servers that are not disabled, by name. */
    static Map<String, ServerAddress> read(Path file, Variables variables) {
        String text = UserFiles.text(file);
        return UserFiles.naming(
                file,
                () -> servers(UserFiles.json(text), file.resolveSibling(".").normalize(), variables));
    }

    /** An object's fields, by key in any letter case. */
    static Map<String, JsonNode> fields(JsonNode object) {
        Map<String, JsonNode> fields = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Map.Entry<String, JsonNode> field : object.properties()) {
            if (!field.getValue().isNull() && fields.put(field.getKey().strip(), field.getValue()) != null) {
                throw Rejected.badInput("'" + field.getKey() + "' is given twice");
            }
        }
        return fields;
    }

    private static Map<String, ServerAddress> servers(JsonNode root, Path folder, Variables variables) {
        Map<String, JsonNode> top = fields(root);
        JsonNode entries = top.getOrDefault("mcpServers", top.get("servers"));
        if (entries == null || !entries.isObject() || (top.containsKey("mcpServers") && top.containsKey("servers"))) {
            throw Rejected.badInput("expected one object {\"mcpServers\": {\"NAME\": {...}}}");
        }
        top.forEach((key, value) -> {
            if (value.has("command") || value.has("url")) {
                throw Rejected.badInput("server '" + key + "' stands outside \"mcpServers\"");
            }
        });
        Map<String, ServerAddress> servers = new TreeMap<>();
        fields(entries).forEach((name, entry) -> {
            try {
                new ServerEntry(entry, variables)
                        .address(folder)
                        .ifPresent(address -> servers.put(checked(name), address));
            } catch (Rejected e) {
                throw Rejected.badInput("server '" + name + "': " + e.failure().message());
            }
        });
        return servers;
    }

    private static String checked(String name) {
        if (!name.matches(SERVER_NAME)) {
            throw Rejected.badInput("a name is a letter, then up to 31 letters, digits, '-' and single '_'");
        }
        return name;
    }
}
