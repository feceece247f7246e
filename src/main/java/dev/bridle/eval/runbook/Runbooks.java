package dev.bridle.eval.runbook;

import dev.bridle.config.RunbookSettings;
import dev.bridle.config.UserPaths;
import dev.bridle.eval.internal.UserFolders;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.UserFiles;
import dev.bridle.schema.internal.Rejections;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The shipped runbooks and the user's own, read once. */
@Singleton
public final class Runbooks {
    private static final List<String> SHIPPED =
            List.of("rag-grounding-regression", "provider-failure", "tool-errors", "runaway-cost");

    private final Map<String, Runbook> own;
    private final Map<String, Runbook> merged = new LinkedHashMap<>();

    public Runbooks(RunbookSettings settings) {
        own = settings.dir()
                .map(dir -> Rejections.inSetting("bridle.runbooks.dir", () -> read(UserPaths.resolve(dir))))
                .orElse(Map.of());
    }

    public List<Runbook> all() {
        return List.copyOf(byId().values());
    }

    /** By its id or by its alert's name, which is what a page shows. */
    public Runbook get(String name) {
        Map<String, Runbook> byId = byId();
        return Stream.concat(
                        Stream.ofNullable(byId.get(name)),
                        byId.values().stream()
                                .filter(runbook -> runbook.alertName().equals(name)))
                .findFirst()
                .orElseThrow(() -> Rejected.notFound("runbook '" + name + "' among " + byId.keySet()));
    }

    /** The shipped ones are read when first asked for: they cannot be wrong, and would slow every start. */
    private synchronized Map<String, Runbook> byId() {
        if (merged.isEmpty()) {
            SHIPPED.forEach(id -> merged.put(id, shipped(id)));
            merged.putAll(own);
        }
        return merged;
    }

    private static Map<String, Runbook> read(Path folder) {
        Map<String, Runbook> runbooks = new LinkedHashMap<>();
        Map<String, Path> sources = new HashMap<>();
        for (Path file : UserFolders.list(folder, Runbooks::isYaml)) {
            var tree = UserFiles.tree(file);
            Runbook runbook = UserFiles.naming(file, () -> Runbook.from(tree));
            Path other = sources.put(runbook.id(), file);
            if (other != null) {
                throw UserFiles.problem(file, "has the same id as " + other);
            }
            runbooks.put(runbook.id(), runbook);
        }
        return runbooks;
    }

    private static boolean isYaml(Path file) {
        return String.valueOf(file.getFileName()).matches("(?i)[^.].*\\.ya?ml");
    }

    private static Runbook shipped(String id) {
        try (InputStream yaml = Runbooks.class.getResourceAsStream("/bridle/runbooks/" + id + ".yaml")) {
            return Runbook.from(
                    UserFiles.yaml(new String(Objects.requireNonNull(yaml).readAllBytes(), StandardCharsets.UTF_8)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
