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
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.config.Config;
import reactor.core.publisher.Flux;

/** The servers of the MCP file, which is read once. None is started before a run asks for its tools. */
@Singleton
final class McpServers implements ToolSource, AutoCloseable {
    private final List<McpServer> servers;

    @Inject
    McpServers(McpSettings settings, Config config, Secrets secrets) {
        this(settings, new Variables(name -> config.getOptionalValue(name, String.class), secrets));
    }

    McpServers(McpSettings settings, Variables variables) {
        if (settings.startWait().isNegative() || settings.startWait().toHours() >= 1) {
            throw Rejected.badSetting("bridle.mcp.start-wait", "must be from 0 to under an hour");
        }
        servers =
                settings
                        .file()
                        .map(file -> read(UserPaths.resolve(file), variables))
                        .orElse(Map.of())
                        .entrySet()
                        .stream()
                        .map(entry -> new McpServer(entry.getKey(), entry.getValue(), settings.startWait()))
                        .toList();
    }

    @Override
    public Uni<List<Tool>> tools(Workspace workspace) {
        if (servers.isEmpty()) {
            return Uni.createFrom().item(List.of());
        }
        return Uni.createFrom()
                .completionStage(() -> Flux.fromIterable(servers)
                        .flatMapSequential(server -> server.tools()
                                .flatMapIterable(tools -> tools)
                                .<Tool>map(tool -> McpTool.of(server, tool)))
                        .distinct(tool -> tool.spec().name())
                        .collectList()
                        .toFuture());
    }

    @PreDestroy
    @Override
    public void close() {
        servers.forEach(McpServer::close);
    }

    private static Map<String, ServerAddress> read(Path file, Variables variables) {
        try {
            return McpFile.read(file, variables);
        } catch (Rejected e) {
            throw Rejected.badSetting(
                    "bridle.mcp.file", variables.secrets().mask(e.failure().message()));
        }
    }
}
