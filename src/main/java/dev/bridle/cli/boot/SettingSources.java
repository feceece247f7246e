package dev.bridle.cli.boot;

import dev.bridle.cli.internal.Preload;
import io.quarkus.runtime.annotations.StaticInitSafe;
import io.smallrye.config.ConfigSourceFactory;
import io.smallrye.config.EnvConfigSource;
import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.PropertiesConfigSourceLoader;
import io.smallrye.config.SmallRyeConfigBuilder;
import io.smallrye.config.SmallRyeConfigBuilderCustomizer;
import io.smallrye.config.SysPropConfigSource;
import io.smallrye.config.source.yaml.YamlConfigSourceLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.spi.ConfigSource;
import org.jspecify.annotations.Nullable;

/**
 * Quarkus's usual sources of settings, in their usual order, with two differences: the current folder's files can be
 * left out, and files are read by {@link SettingsFile}.
 */
@StaticInitSafe
public final class SettingSources implements SmallRyeConfigBuilderCustomizer {
    // Among sources, the higher ordinal wins. System properties have 400 and the environment has 300.
    private static final int NAMED_FILE = 298;
    private static final int DOT_ENV = 295;
    private static final int FOLDER_YAML = 265;
    private static final int FOLDER_PROPERTIES = 260;
    private static final int COMMAND_DEFAULTS = 255;
    private static final int BUILT_IN = 250;

    private record Choice(@Nullable Path namedFile, boolean folderIsWorkspace) {}

    /** Static, since Quarkus creates this class. Absent during the build, where the usual sources stay. */
    private static volatile @Nullable Choice chosen;

    /** Call before Quarkus boots. A folder that is the workspace gives no settings. */
    public static void choose(@Nullable Path namedFile, boolean folderIsWorkspace) {
        chosen = new Choice(namedFile, folderIsWorkspace);
    }

    @Override
    public void configBuilder(SmallRyeConfigBuilder builder) {
        Choice choice = chosen;
        if (choice == null) {
            return;
        }
        builder.setAddDefaultSources(false).setAddSystemSources(false).setAddPropertiesSources(false);
        builder.getSourceProviders().removeIf(YamlConfigSourceLoader.InFileSystem.class::isInstance);
        builder.withSources(new SysPropConfigSource(), new EnvConfigSource(environment(), EnvConfigSource.ORDINAL))
                .withSources(PropertiesConfigSourceLoader.inClassPath(
                        "META-INF/bridle-program.properties", BUILT_IN, builder.getClassLoader()))
                .withSources(new TraceExport())
                .withSources(new Preload());
        if (choice.namedFile() != null) {
            builder.withSources(SettingsFile.read(choice.namedFile(), NAMED_FILE))
                    .withDefaultValue(
                            "bridle-cli.config-file",
                            choice.namedFile().toAbsolutePath().toString());
        }
        if (choice.folderIsWorkspace()) {
            Map<String, String> defaults =
                    Map.of("bridle.workspace", ".", "bridle.tools.protect-start-folder", "false");
            builder.withSources(new PropertiesConfigSource(defaults, "command defaults", COMMAND_DEFAULTS));
        } else {
            ConfigSourceFactory profileFiles = context -> context.getProfiles().stream()
                    .flatMap(profile -> folderFiles("-" + profile, 1).stream())
                    .toList();
            builder.withSources(folderFiles("", 0)).withSources(profileFiles);
        }
        refuseMisspeltVariables(builder);
    }

    /** Last, so that the sources which this replaces have been added. */
    @Override
    public int priority() {
        return Integer.MAX_VALUE;
    }

    /** A Compose file cannot leave a variable out, only empty. An empty token, though, stays a mistake. */
    private static Map<String, String> environment() {
        Map<String, String> variables = new HashMap<>(System.getenv());
        variables.remove("BRIDLE_MODELS_DEFAULT", "");
        return variables;
    }

    private static void refuseMisspeltVariables(SmallRyeConfigBuilder builder) {
        SettingNames names = new SettingNames(builder.getMappingsBuilder().getMappings().stream()
                .flatMap(mapping -> mapping.getProperties().keySet().stream())
                .toList());
        builder.getSources().stream()
                .filter(EnvConfigSource.class::isInstance)
                .flatMap(source -> source.getPropertyNames().stream())
                .sorted()
                .forEach(names::refuseMisspelt);
    }

    private static List<ConfigSource> folderFiles(String suffix, int precedence) {
        return Stream.of(
                        Map.entry(".env" + suffix, DOT_ENV),
                        Map.entry("config/application" + suffix + ".yaml", FOLDER_YAML),
                        Map.entry("config/application" + suffix + ".yml", FOLDER_YAML),
                        Map.entry("config/application" + suffix + ".properties", FOLDER_PROPERTIES))
                .filter(file -> Files.isRegularFile(Path.of(file.getKey())))
                .map(file -> SettingsFile.read(Path.of(file.getKey()), file.getValue() + precedence))
                .toList();
    }
}
