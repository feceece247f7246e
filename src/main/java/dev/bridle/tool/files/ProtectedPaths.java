package dev.bridle.tool.files;

import dev.bridle.config.StoreSettings;
import dev.bridle.config.ToolSettings;
import dev.bridle.config.UserPaths;
import dev.bridle.tool.internal.FileStore;
import io.smallrye.config.SmallRyeConfig;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;

/** Bridle's own files: its settings, its store and its program. They stay out of reach even inside a workspace. */
@Singleton
public final class ProtectedPaths {
    private static final List<String> SECRET_FILE_SETTINGS = List.of(
            "bridle-cli.config-file",
            "bridle.mcp.file",
            "quarkus.config.locations",
            "quarkus.http.ssl.certificate.key-files",
            "quarkus.http.ssl.certificate.key-store-file");

    /** Any separator and case, since the environment's PEM_0_KEY is not listed as pem.0.key. */
    private static final Pattern TLS_KEY_SETTINGS =
            Pattern.compile("(?i)quarkus.tls.*key.store.(pem.+key|(p12|jks).path)");

    private static final List<String> TRUSTED_FOLDER_SETTINGS = List.of("bridle.evals.dir", "bridle.runbooks.dir");
    private static final Pattern TRUSTED_FILE_SETTINGS = Pattern.compile(
            "bridle\\.(agents\\..+\\.(prompt|candidate).file|providers\\..+\\.script|apis\\..+\\.openapi)");

    /**
     * One protected file or folder.
     *
     * @param named the path as the setting gives it
     * @param real where that leads
     * @param secret whether it may not be read either
     * @param folder what to make in its place while it does not exist
     */
    public record Entry(Path named, Path real, boolean secret, boolean folder) {
        static Entry of(Path named, boolean secret, boolean folder) {
            return new Entry(named, RealPaths.of(named), secret, folder);
        }
    }

    private final List<Entry> entries = new ArrayList<>();

    @Inject
    ProtectedPaths(ToolSettings settings, StoreSettings store, Config config) {
        this(settings, store, config, Path.of("").toAbsolutePath());
    }

    public ProtectedPaths(ToolSettings settings, StoreSettings store, Config config, Path startFolder) {
        entries.add(Entry.of(store.dataDir(), true, true));
        Path files = FileStore.locate(config.getOptionalValue("bridle.files.dir", String.class), settings, store);
        if (!files.startsWith(store.dataDir())) {
            entries.add(Entry.of(files, true, true));
        }
        if (settings.protectStartFolder()) {
            entries.add(Entry.of(startFolder.resolve("config"), true, true));
            addSettingsFiles(startFolder, "");
            config.unwrap(SmallRyeConfig.class)
                    .getProfiles()
                    .forEach(profile -> addSettingsFiles(startFolder, "-" + profile));
        }
        settings.protectedPaths().orElse(List.of()).forEach(path -> add(path, true));
        SECRET_FILE_SETTINGS.forEach(name -> addNamedBy(config, name, true));
        for (String name : config.getPropertyNames()) {
            if (TRUSTED_FILE_SETTINGS.matcher(name).matches()) {
                addNamedBy(config, name, false);
            } else if (TLS_KEY_SETTINGS.matcher(name).matches()) {
                addNamedBy(config, name, true);
            }
        }
        for (String name : TRUSTED_FOLDER_SETTINGS) {
            config.getOptionalValue(name, String.class)
                    .ifPresent(folder -> entries.add(Entry.of(UserPaths.resolve(folder), false, true)));
        }
        addNamedBy(config, "bridle-cli.launcher", false);
        addProgram();
    }

    /** The entries that lie inside the folder, given by its real path. One that holds the folder does not bind it. */
    public List<Entry> within(Path folder) {
        return entries.stream()
                .filter(entry ->
                        entry.real().startsWith(folder) && !entry.real().equals(folder))
                .toList();
    }

    /** The real path of the data folder. */
    public Path dataDir() {
        return entries.get(0).real();
    }

    public List<Entry> all() {
        return List.copyOf(entries);
    }

    /** Whether this very path is one of the secret ones, and so cannot serve as a workspace. */
    public boolean isOwn(Path real) {
        return entries.stream().anyMatch(entry -> entry.secret() && entry.real().equals(real));
    }

    /** The files in config/ are named too, since each may be a link to somewhere else. */
    private void addSettingsFiles(Path startFolder, String suffix) {
        for (String name : List.of(
                ".env%s", "config/application%s.properties", "config/application%s.yaml", "config/application%s.yml")) {
            entries.add(Entry.of(startFolder.resolve(name.replace("%s", suffix)), true, false));
        }
    }

    private void addNamedBy(Config config, String setting, boolean secret) {
        boolean isList = setting.endsWith("s");
        config.getOptionalValue(setting, String.class).stream()
                .flatMap(value -> isList ? Stream.of(value.split(",")) : Stream.of(value))
                .forEach(path -> add(path, secret));
    }

    private void add(String written, boolean secret) {
        Path path = written.startsWith("file:/") ? Path.of(URI.create(written)) : UserPaths.resolve(written.strip());
        entries.add(Entry.of(path, secret, false));
    }

    /** What the next start executes: the jar and its libraries, or the native executable. */
    private void addProgram() {
        String classPath = System.getProperty("java.class.path", "");
        // The launcher puts other jars before this one.
        Path jar = Path.of(classPath.substring(classPath.lastIndexOf(File.pathSeparatorChar) + 1))
                .toAbsolutePath();
        if (jar.endsWith("quarkus-run.jar")) {
            // One by one, since the folder that holds them may be the workspace itself.
            entries.add(Entry.of(jar.normalize(), false, false));
            for (String folder : List.of("app", "lib", "quarkus")) {
                entries.add(Entry.of(jar.resolveSibling(folder).normalize(), false, true));
            }
        }
        ProcessHandle.current().info().command().ifPresent(program -> add(program, false));
    }
}
