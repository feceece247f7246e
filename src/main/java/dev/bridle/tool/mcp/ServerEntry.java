package dev.bridle.tool.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.UserFiles;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one server of the MCP file. */
final class ServerEntry {
    private static final String[] URL_KEYS = {"httpUrl", "url", "serverUrl"};
    private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|'([^']*)'|(\\S+)");
    private static final Pattern ENV_LINE =
            Pattern.compile("(?m)^\\h*(?:export\\h+)?(\\w+)\\h*=\\h*(?:\"(.*?)\"|'(.*?)'|(.*?))(?:\\h+#.*)?\\h*$");

    private final EntryKeys keys;
    private final Map<String, JsonNode> unread;
    private final Variables variables;

    ServerEntry(JsonNode entry, Variables variables) {
        this.keys = new EntryKeys(entry, variables);
        this.unread = keys.unread();
        this.variables = variables;
        // Zed puts a program's keys under "command", and some clients put them under "transport".
        for (String key : List.of("command", "transport")) {
            if (unread.containsKey(key) && unread.get(key).isObject()) {
                EntryKeys inner = keys.under(key);
                unread.remove(key);
                unread.putAll(inner.unread());
                Optional.ofNullable(unread.remove("path")).ifPresent(path -> unread.put("command", path));
            }
        }
    }

    /** Empty for a disabled server. Relative paths start at {@code folder}. */
    Optional<ServerConfig> read(Path folder) {
        if (keys.flag("disabled").orElse(false) || !keys.flag("enabled").orElse(true)) {
            unread.clear();
            return Optional.empty();
        }
        String written = keys.text("type", "transport", "transportType").orElse("");
        String type = written.toLowerCase(Locale.ROOT).replaceAll("[-_ ]", "");
        boolean local = type.matches("stdio|local");
        boolean remote = type.matches("(streamable)?https?|streamable|remote|sse");
        if (!type.isEmpty() && !local && !remote) {
            throw Rejected.badInput("type '" + written + "' is not supported; the types are stdio, http and sse");
        }
        boolean hasCommand = unread.containsKey("command");
        boolean hasUrl = Stream.of(URL_KEYS).anyMatch(unread::containsKey);
        if (hasCommand == hasUrl && (!hasCommand || type.isEmpty())) {
            throw Rejected.badInput("needs either a \"command\" or a \"url\"");
        }
        ServerAddress address = hasCommand && (local || !hasUrl)
                ? stdio(folder)
                : http(keys.text(URL_KEYS).orElseThrow().strip(), type.equals("sse"), folder);
        return Optional.of(new ServerConfig(
                address,
                toolNames("includeTools", "enabledTools", "enabled_tools", "allowedTools", "tools")
                        .orElse(List.of("*")),
                toolNames("excludeTools", "disabledTools", "disabled_tools").orElse(List.of()),
                keys.flag("elicitation").orElse(false)));
    }

    /** The keys that {@link #read} had no use for. */
    Set<String> unreadKeys() {
        return unread.keySet();
    }

    private ServerAddress stdio(Path folder) {
        Path cwd = keys.text("cwd", "working_directory")
                .map(path -> folder.resolve(path).normalize())
                .orElse(folder);
        if (!Files.isDirectory(cwd)) {
            throw Rejected.badInput("cwd: " + cwd + " is not a folder");
        }
        List<String> command = new ArrayList<>(program(cwd));
        command.addAll(keys.list("args").orElse(List.of()));
        // Windows needs this before npx, and nothing else has the program.
        if (command.size() > 2 && (command.get(0) + " " + command.get(1)).matches("(?i)cmd(\\.exe)? /c")) {
            command.subList(0, 2).clear();
        }
        if (command.isEmpty() || command.get(0).isEmpty() || command.get(0).startsWith("-")) {
            throw Rejected.badInput("command: must name a program");
        }
        for (int i = 2; i < command.size(); i++) {
            if (command.get(i - 1).matches("--[\\w-]+")) {
                variables.maskIfSecret(command.get(i - 1), command.get(i));
            }
        }
        Map<String, String> environment = new TreeMap<>();
        keys.text("envFile").ifPresent(file -> readEnvFile(folder.resolve(file), environment));
        environment.putAll(keys.pairs("environment"));
        environment.putAll(keys.pairs("env"));
        if (environment.keySet().stream().anyMatch(name -> !name.matches("[^=\\s\\x00]+"))) {
            throw Rejected.badInput("env: a name cannot be empty or hold '=' or a space");
        }
        return new ServerAddress.Stdio(List.copyOf(command), environment, cwd);
    }

    /** A list, a program, or a command line that needs no shell. A variable's value stays one word. */
    private List<String> program(Path cwd) {
        JsonNode written = unread.getOrDefault("command", MissingNode.getInstance());
        if (written.isArray()) {
            return keys.list("command").orElseThrow();
        }
        String program = keys.text("command").orElseThrow().strip();
        if (!program.contains(" ") || Files.exists(cwd.resolve(program))) {
            return List.of(program);
        }
        return WORD.matcher(written.asText())
                .results()
                .map(word -> {
                    if (word.group(3) != null && word.group(3).matches("(?!\\S*://).*[|&;<>`\"'].*")) {
                        throw Rejected.badInput(
                                "command: no shell reads it; give one program, and the rest in \"args\"");
                    }
                    return variables.expand(firstGroup(word, 1));
                })
                .toList();
    }

    private void readEnvFile(Path file, Map<String, String> environment) {
        ENV_LINE.matcher(UserFiles.text(file)).results().forEach(line -> {
            environment.put(line.group(1), firstGroup(line, 2));
            variables.maskIfSecret(line.group(1), firstGroup(line, 2));
        });
    }

    /** Of three alternatives that start at this group, the one that matched. */
    private static String firstGroup(MatchResult match, int from) {
        return Stream.of(match.group(from), match.group(from + 1), match.group(from + 2))
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow();
    }

    /** Some files describe their tools under "tools", which is no list of names. */
    private Optional<List<String>> toolNames(String... spellings) {
        return Stream.of(spellings)
                .filter(key -> unread.containsKey(key)
                        && (!key.equals("tools")
                                || unread.get(key).valueStream().allMatch(JsonNode::isTextual)))
                .findFirst()
                .flatMap(keys::list);
    }

    private ServerAddress http(String address, boolean sse, Path folder) {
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
        Map<String, String> headers = keys.pairs("headers");
        headers.putAll(keys.pairs("http_headers"));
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
        return new ServerAddress.Http(url, headers, sse, oauth(folder));
    }

    /** Other clients keep the settings of a sign-in at a browser under this key too. Those are left unread. */
    private @Nullable OAuthClient oauth(Path folder) {
        EntryKeys oauth = keys.under("oauth");
        Optional<String> secret = oauth.secret("clientSecret", "client_secret");
        Optional<PrivateKey> key = oauth.secret("privateKey").map(OAuthClient::key);
        Optional<Path> assertion = oauth.text("assertionFile").map(folder::resolve);
        if (secret.isEmpty() && key.isEmpty() && assertion.isEmpty()) {
            return null;
        }
        OAuthClient client = new OAuthClient(
                required(oauth, "clientId", "client_id"),
                secret.orElse(null),
                key.orElse(null),
                oauth.text("scope")
                        .or(() -> oauth.list("scopes").map(all -> String.join(" ", all)))
                        .orElse(null),
                oauth.text("issuer").orElse(null),
                assertion.orElse(null),
                identityProvider(oauth));
        unread.remove("oauth");
        oauth.unread().forEach((name, value) -> unread.put("oauth." + name, value));
        return client;
    }

    private static OAuthClient.@Nullable IdentityProvider identityProvider(EntryKeys oauth) {
        EntryKeys provider = oauth.under("identityProvider");
        if (oauth.unread().remove("identityProvider") == null) {
            return null;
        }
        return new OAuthClient.IdentityProvider(
                required(provider, "tokenUrl"),
                required(provider, "clientId"),
                provider.secret("clientSecret").orElse(null));
    }

    private static String required(EntryKeys oauth, String... spellings) {
        return oauth.text(spellings).orElseThrow(() -> Rejected.badInput("oauth: needs a \"" + spellings[0] + "\""));
    }
}
