package dev.bridle.tool.mcp;

import dev.bridle.config.McpSettings;
import dev.bridle.config.UserPaths;
import dev.bridle.schema.Rejected;
import dev.bridle.telemetry.Secrets;
import dev.bridle.tool.Tool;
import dev.bridle.tool.ToolSource;
import dev.bridle.tool.Workspace;
import io.smallrye.mutiny.Uni;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The servers of the MCP file, which is read once. None is started before a run asks for its tools. */
@Singleton
final class McpServers implements ToolSource, AutoCloseable {
    private static final Logger LOG = Logger.getLogger(McpServers.class);
    private static final int MAX_INSTRUCTION_CHARS = 8_000;

    private final Secrets secrets;
    private final List<McpServer> servers = new ArrayList<>();
    private @Nullable HttpClient http;

    @Inject
    McpServers(McpSettings settings, Config config, Secrets secrets) {
        this(settings, new Variables(name -> config.getOptionalValue(name, String.class), secrets));
    }

    McpServers(McpSettings settings, Variables variables) {
        if (settings.startWait().isNegative() || settings.startWait().toHours() >= 1) {
            throw Rejected.badSetting("bridle.mcp.start-wait", "must be from 0 to under an hour");
        }
        this.secrets = variables.secrets();
        Map<String, ServerConfig> configs = settings.file()
                .map(file -> read(UserPaths.resolve(file), variables))
                .orElse(Map.of());
        configs.forEach((name, config) ->
                servers.add(new McpServer(name, config, () -> endpoint(config), settings.startWait())));
    }

    @Override
    public Uni<List<Tool>> tools(Workspace workspace) {
        return fromOffers((server, offer) -> offer.tools().stream().map(tool -> new McpTool(server, tool)));
    }

    @Override
    public Uni<List<String>> instructions(Workspace workspace, Predicate<String> offered) {
        return fromOffers((server, offer) -> Stream.of(secrets.mask(offer.instructions()))
                .filter(text -> !text.isEmpty()
                        && offer.tools().stream()
                                .anyMatch(tool -> offered.test(tool.spec().name())))
                .map(text -> "## For the tools named %s__*\n\n%s".formatted(server.name(), cut(text))));
    }

    @PreDestroy
    @Override
    public void close() {
        servers.forEach(McpServer::close);
    }

    private <T> Uni<List<T>> fromOffers(BiFunction<McpServer, McpServer.Offer, Stream<T>> take) {
        if (servers.isEmpty()) {
            return Uni.createFrom().item(List.of());
        }
        return Uni.join()
                .all(servers.stream()
                        .map(server -> Uni.createFrom().deferred(server::offer).map(offer -> take.apply(server, offer)))
                        .toList())
                .andFailFast()
                .map(all -> all.stream().flatMap(taken -> taken).toList());
    }

    private synchronized HttpEndpoint endpoint(ServerConfig config) {
        if (http == null) {
            http = HttpEndpoint.newClient();
        }
        return new HttpEndpoint(http, (ServerAddress.Http) config.address(), secrets);
    }

    private static String cut(String text) {
        return text.codePointCount(0, text.length()) <= MAX_INSTRUCTION_CHARS
                ? text
                : text.substring(0, text.offsetByCodePoints(0, MAX_INSTRUCTION_CHARS)) + "…";
    }

    private static Map<String, ServerConfig> read(Path file, Variables variables) {
        Secrets secrets = variables.secrets();
        try {
            return McpFile.read(file, variables, problem -> LOG.warnf("%s: %s", file, secrets.mask(problem)));
        } catch (Rejected e) {
            throw Rejected.badSetting(
                    "bridle.mcp.file", secrets.mask(e.failure().message()));
        }
    }
}
