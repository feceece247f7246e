package dev.bridle.tool.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.schema.Rejected;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jboss.logging.Logger;

/** One server of the MCP file. Each key is taken as it is read, so that any left over can be refused. */
final class ServerEntry {
    private static final Logger LOG = Logger.getLogger(ServerEntry.class);

    /** Other clients' keys. Leaving them aside allows nothing that they would forbid. */
    private static final List<String> SET_ELSEWHERE = List.of("autoApprove", "alwaysAllow", "trust", "timeout");

    private final Map<String, JsonNode> unread;
    private final Variables variables;

    ServerEntry(JsonNode entry, Variables variables) {
        this.unread = McpFile.fields(entry);
        this.variables = variables;
    }

    /** Empty for a disabled server. Relative paths start at {@code folder}. */
    Optional<ServerAddress> address(Path folder) {
        if (flag("disabled").orElse(false) || !flag("enabled").orElse(true)) {
            return Optional.empty();
        }
        Optional<String> command = text("command");
        Optional<String> url = text("url").or(() -> text("serverUrl")).or(() -> text("httpUrl"));
        if (command.isPresent() == url.isPresent()) {
            throw Rejected.badInput("needs either a \"command\" or a \"url\"");
        }
        text("type").or(() -> text("transport")).ifPresent(type -> checkType(type, command.isPresent()));
        ServerAddress address = command.isPresent()
                ? stdio(command.get().strip(), folder)
                : http(url.orElseThrow().strip());
        unread.remove("description");
        for (String key : SET_ELSEWHERE) {
            if (unread.remove(key) != null) {
                LOG.warnf(
                        "\"%s\" in the MCP file has no effect: bridle.permissions and bridle.timeouts.tool apply", key);
            }
        }
        if (!unread.isEmpty()) {
            throw Rejected.badInput("unknown key '%s'; known keys are type, disabled, %s"
                    .formatted(
                            unread.keySet().iterator().next(),
                            command.isPresent() ? "command, args, env, cwd" : "url, headers"));
        }
        return Optional.of(address);
    }

    private static void checkType(String written, boolean hasCommand) {
        String type = written.toLowerCase(Locale.ROOT).replaceAll("[-_ ]", "");
        if (!type.matches(hasCommand ? "stdio" : "(streamable)?http")) {
            throw Rejected.badInput(
                    "type '%s' is not supported: a \"command\" is \"stdio\", and a \"url\" is \"http\" (streamable HTTP)"
                            .formatted(written));
        }
    }

    private ServerAddress stdio(String program, Path folder) {
        Path cwd = text("cwd").map(path -> folder.resolve(path).normalize()).orElse(folder);
        if (!Files.isDirectory(cwd)) {
            throw Rejected.badInput("cwd: " + cwd + " is not a folder");
        }
        if (program.isEmpty()
                || program.startsWith("-")
                || (program.contains(" ") && !Files.exists(cwd.resolve(program)))) {
            throw Rejected.badInput("command: must be one program, with its arguments in \"args\"");
        }
        List<String> command = new ArrayList<>(List.of(program));
        JsonNode args = unread.remove("args");
        if (args != null && !args.isArray()) {
            throw Rejected.badInput("args: expected a list");
        }
        Optional.ofNullable(args).ifPresent(list -> list.forEach(arg -> command.add(textOf("args", arg))));
        for (int i = 2; i < command.size(); i++) {
            if (command.get(i - 1).matches("--[\\w-]+")) {
                variables.maskIfSecret(command.get(i - 1), command.get(i));
            }
        }
        Map<String, String> environment = pairs("env");
        if (environment.keySet().stream().anyMatch(name -> !name.matches("[^=\\s\\x00]+"))) {
            throw Rejected.badInput("env: a name cannot be empty or hold '=' or a space");
        }
        return new ServerAddress.Stdio(List.copyOf(command), environment, cwd);
    }

    private ServerAddress http(String address) {
        URI url;
        HttpRequest.Builder trial;
        try {
            url = new URI(address);
            trial = HttpRequest.newBuilder(url);
        } catch (URISyntaxException | IllegalArgumentException e) {
            throw Rejected.badInput("url: must look like https://HOST/mcp");
        }
        if (url.getUserInfo() != null) {
            throw Rejected.badInput("url: put the credentials in an Authorization header");
        }
        Map<String, String> headers = pairs("headers");
        headers.forEach((name, value) -> {
            if (!value.matches("[ -~]*")) {
                throw Rejected.badInput("headers: the value of '" + name
                        + "' holds a character that is not printable ASCII, such as a no-break space");
            }
            try {
                trial.header(name, value);
            } catch (IllegalArgumentException e) {
                throw Rejected.badInput("headers: '" + name + "' cannot be sent with that name and value");
            }
        });
        return new ServerAddress.Http(url, headers);
    }

    private Map<String, String> pairs(String key) {
        JsonNode object = unread.remove(key);
        if (object == null) {
            return Map.of();
        }
        if (!object.isObject()) {
            throw Rejected.badInput(key + ": expected an object of names and values");
        }
        Map<String, String> pairs = new TreeMap<>();
        object.properties()
                .forEach(pair -> pairs.put(pair.getKey().strip(), textOf(key + "." + pair.getKey(), pair.getValue())));
        pairs.forEach(variables::maskIfSecret);
        return pairs;
    }

    private Optional<Boolean> flag(String key) {
        return text(key).map(value -> {
            if (!value.matches("(?i)true|false")) {
                throw Rejected.badInput(key + ": expected true or false");
            }
            return Boolean.parseBoolean(value);
        });
    }

    private Optional<String> text(String key) {
        return Optional.ofNullable(unread.remove(key)).map(value -> textOf(key, value));
    }

    /** A fraction is refused, since 1.10 would be passed on as 1.1. */
    private String textOf(String key, JsonNode value) {
        if (!value.isTextual() && !value.isIntegralNumber() && !value.isBoolean()) {
            throw Rejected.badInput(key + ": expected text, in quotes");
        }
        if (value.asText().matches("(?s).*[\\x00\\x08\\f].*|[A-Za-z]:[\\t\\n\\r].*")) {
            throw Rejected.badInput(key + ": holds a control character; in JSON, a backslash is written twice");
        }
        return variables.expand(value.asText());
    }
}
