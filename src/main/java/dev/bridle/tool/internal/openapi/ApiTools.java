package dev.bridle.tool.internal.openapi;

import dev.bridle.config.UserPaths;
import dev.bridle.config.internal.ApiSettings;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.UserFiles;
import dev.bridle.telemetry.Secrets;
import dev.bridle.tool.Tool;
import dev.bridle.tool.internal.FixedTools;
import dev.bridle.tool.internal.Names;
import dev.bridle.tool.internal.ToolHttp;
import dev.bridle.tool.permission.Glob;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.PoolOptions;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** The tools of {@code bridle.apis}. The files are read once, at the start. */
@Singleton
final class ApiTools implements FixedTools {
    private static final Logger LOG = Logger.getLogger(ApiTools.class);

    /** OpenAI takes no more in a request. */
    private static final int MANY_TOOLS = 128;

    private static final int CONNECTIONS_PER_HOST = 1_000;

    private final List<Tool> tools = new ArrayList<>();

    ApiTools(ApiSettings settings, Vertx vertx, Secrets secrets) {
        HttpClient client = vertx.createHttpClient(
                ToolHttp.clientOptions(), new PoolOptions().setHttp1MaxSize(CONNECTIONS_PER_HOST));
        new TreeMap<>(settings.apis()).forEach((name, api) -> {
            if (!Names.server(name).equals(name)) {
                throw Rejected.badSetting(
                        "bridle.apis." + name, "tools are named after it, so write it as " + Names.server(name));
            }
            tools.addAll(read(api, new Service(name, api, client, secrets)));
        });
    }

    @Override
    public List<Tool> tools() {
        return tools;
    }

    private static Collection<ApiTool> read(ApiSettings.Api api, Service service) {
        String setting = "bridle.apis." + service.name();
        if (api.openapi().matches("(?i)https?://.*")) {
            throw Rejected.badSetting(setting + ".openapi", "must name a file; download it first");
        }
        Path path = UserPaths.resolve(api.openapi().strip());
        OpenApiFile file = reading(setting, () -> OpenApiFile.read(path));
        List<OpenApiFile.Entry> all = reading(setting, () -> UserFiles.naming(path, file::operations));
        if (all.isEmpty()) {
            throw Rejected.badSetting(setting + ".openapi", path + ": has no operation under 'paths'");
        }
        List<OpenApiFile.Entry> chosen = chosen(all, api.operations().orElse(List.of("*")), service.name());
        if (chosen.size() > MANY_TOOLS) {
            LOG.warnf(
                    "%s gives %d tools, which is more than models take. Choose some with %s.operations.",
                    path, chosen.size(), setting);
        }
        return reading(setting, () -> UserFiles.naming(path, () -> toolsOf(file, chosen, service)));
    }

    /** An operation goes by its id, by the plain form of that, and by its tool's name. */
    private static List<OpenApiFile.Entry> chosen(List<OpenApiFile.Entry> all, List<String> names, String service) {
        Map<String, OpenApiFile.Entry> byPlace = new LinkedHashMap<>();
        for (String name : names) {
            Glob glob = Glob.ofText(name.strip());
            List<OpenApiFile.Entry> matching = all.stream()
                    .filter(entry -> Stream.of(entry.id(), entry.name(), service + "__" + entry.name())
                            .anyMatch(glob::matches))
                    .toList();
            if (matching.isEmpty() && !name.isBlank()) {
                throw Rejected.badSetting(
                        "bridle.apis." + service + ".operations",
                        "no operation is named '%s'; the file has such as %s"
                                .formatted(
                                        name.strip(),
                                        all.stream()
                                                .limit(5)
                                                .map(OpenApiFile.Entry::id)
                                                .collect(Collectors.joining(", "))));
            }
            matching.forEach(entry -> byPlace.put(entry.place(), entry));
        }
        return List.copyOf(byPlace.values());
    }

    private static Collection<ApiTool> toolsOf(OpenApiFile file, List<OpenApiFile.Entry> chosen, Service service) {
        Map<String, ApiTool> byName = new LinkedHashMap<>();
        for (OpenApiFile.Entry entry : chosen) {
            ApiTool tool = OperationReader.read(file, entry, service);
            ApiTool other = byName.put(tool.spec().name(), tool);
            if (other != null) {
                throw Rejected.badInput("%s and %s %s are both named '%s'; give each its own operationId"
                        .formatted(
                                entry.place(),
                                other.operation().method(),
                                other.operation().path(),
                                entry.name()));
            }
        }
        return byName.values();
    }

    private static <T> T reading(String setting, Supplier<T> step) {
        try {
            return step.get();
        } catch (Rejected e) {
            throw Rejected.badSetting(setting + ".openapi", e.failure().message());
        }
    }
}
