package dev.bridle.tool.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.UserFiles;
import dev.bridle.tool.internal.Names;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Reads a file of MCP servers, as any of the common clients writes it. */
final class McpFile {
    /** The keys under which clients keep their servers. */
    private static final Pattern WRAPPER = Pattern.compile("(?i)(\\w+\\.)?(mcp[-_.]?|context_)?servers|mcp");

    /** A client keeps its file in such a folder of a project, and runs servers in the project. */
    private static final String CLIENT_FOLDER =
            "/\\.(vscode|cursor|gemini|qwen|zed|roo|kilocode|claude|opencode|windsurf|kiro/settings|amazonq)$";

    private final Consumer<String> onProblem;
    private final List<Map.Entry<String, JsonNode>> entries = new ArrayList<>();

    private McpFile(Consumer<String> onProblem) {
        this.onProblem = onProblem;
    }

    /**
     * The servers that are not disabled, by the name that their tools begin with. One that cannot be read goes to
     * {@code onProblem}, as does a key that has no effect. The file is refused only if that leaves no server.
     */
    static Map<String, ServerConfig> read(Path file, Variables variables, Consumer<String> onProblem) {
        String text = UserFiles.text(file);
        return UserFiles.naming(file, () -> new McpFile(onProblem).servers(text, file.toAbsolutePath(), variables));
    }

    private Map<String, ServerConfig> servers(String text, Path file, Variables environment) {
        JsonNode root = parse(text);
        findEntries(root);
        Path project = Path.of("/")
                .resolve(file.resolveSibling(".").normalize().toString().replaceFirst(CLIENT_FOLDER, ""));
        JsonNode inputs =
                root.has("inputs") ? root.get("inputs") : root.path("mcp").path("inputs");
        Variables variables = environment.forFile(file, project, inputs);
        Map<String, ServerConfig> servers = new TreeMap<>();
        List<String> leftOut = new ArrayList<>();
        // A name that needs no change has the first claim to itself.
        entries.sort(Comparator.comparing(entry -> !Names.server(entry.getKey()).equals(entry.getKey())));
        for (Map.Entry<String, JsonNode> entry : entries) {
            String server = "server '" + entry.getKey() + "'";
            try {
                ServerEntry reader = new ServerEntry(entry.getValue(), variables);
                reader.read(project).ifPresent(config -> add(entry.getKey(), config, servers));
                if (!reader.unreadKeys().isEmpty()) {
                    onProblem.accept(server + ": these keys have no effect: " + String.join(", ", reader.unreadKeys()));
                }
            } catch (Rejected | InvalidPathException e) {
                leftOut.add(server + ": " + e.getMessage());
            }
        }
        if (servers.isEmpty() && !leftOut.isEmpty()) {
            throw Rejected.badInput(String.join("; ", leftOut));
        }
        leftOut.forEach(problem -> onProblem.accept("left out " + problem));
        return servers;
    }

    private void add(String written, ServerConfig config, Map<String, ServerConfig> servers) {
        String name = Names.server(written);
        if (servers.containsKey(name)) {
            if (name.equals(written)) {
                throw Rejected.badInput("is given twice");
            }
            name = Names.distinctServer(name, written);
        }
        if (!name.equals(written)) {
            onProblem.accept("server '" + written + "': its tools are named " + name + "__TOOL");
        }
        servers.put(name, config);
    }

    /** Beside a wrapper, a "command" may be any other setting of the client, so it is never run. */
    private void findEntries(JsonNode root) {
        boolean wrapped = unwrap(root);
        for (Map.Entry<String, JsonNode> field : root.properties()) {
            if (isServer(field.getValue()) && wrapped) {
                onProblem.accept("'" + field.getKey() + "' stands outside \"mcpServers\", and is left out");
            } else if (isServer(field.getValue())) {
                entries.add(Map.entry(field.getKey().strip(), field.getValue()));
            }
        }
        if (!wrapped && entries.isEmpty()) {
            throw Rejected.badInput("names no server; expected {\"mcpServers\": {\"NAME\": {...}}}");
        }
    }

    /** Takes the entries of each wrapper in this object, and says whether it has one. */
    private boolean unwrap(JsonNode object) {
        boolean found = false;
        for (Map.Entry<String, JsonNode> field : object.properties()) {
            JsonNode value = field.getValue();
            if (!WRAPPER.matcher(field.getKey().strip()).matches() || !value.isContainerNode() || isServer(value)) {
                continue;
            }
            found = true;
            if (value.isArray()) {
                value.forEach(entry -> entries.add(Map.entry(entry.path("name").asText(), entry)));
            } else if (!unwrap(value)) {
                value.propertyStream()
                        .filter(entry ->
                                entry.getValue().isObject() || !field.getKey().equals("mcp"))
                        .filter(entry -> !entry.getValue().isNull())
                        .forEach(entry -> entries.add(Map.entry(entry.getKey().strip(), entry.getValue())));
            }
        }
        return found;
    }

    private static boolean isServer(JsonNode value) {
        return value.propertyStream()
                .anyMatch(field -> field.getKey().matches("(?i)command|(http|server)?url")
                        && (!field.getValue().isObject() || field.getValue().has("path")));
    }

    private JsonNode parse(String text) {
        // A server's instructions often show only the lines to paste.
        String whole = text.stripLeading().startsWith("\"") ? "{" + text + "\n}" : text;
        return UserFiles.jsonWithComments(whole, repeat -> onProblem.accept(repeat + "; the last one is used"));
    }
}
