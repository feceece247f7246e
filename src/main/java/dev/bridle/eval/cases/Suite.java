package dev.bridle.eval.cases;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.eval.internal.UserFolders;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.StrictYaml;
import dev.bridle.schema.UserFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The cases of some files. Runs of suites with the same name are each other's history. */
public record Suite(String name, List<Entry> entries) {
    public static final int MAX_CASES = 10_000;

    /** A case and the file that it is in. */
    public record Entry(EvalCase evalCase, Path file) {

        /** The fixture's folder. Backslashes count as slashes, so that a path typed on Windows works anywhere. */
        public @Nullable Path fixture() {
            return beside(evalCase.fixture());
        }

        /** The folder that the case names to be copied. */
        public @Nullable Path workspace() {
            return beside(evalCase.workspace());
        }

        private @Nullable Path beside(@Nullable String folder) {
            return folder == null
                    ? null
                    : file.toAbsolutePath()
                            .resolveSibling(folder.strip().replace('\\', '/'))
                            .normalize();
        }
    }

    /** A folder stands for the case files directly in it. Nothing is read leniently: one bad case refuses them all. */
    public static Suite read(List<Path> paths) {
        List<Entry> entries = new ArrayList<>();
        for (Path path : paths) {
            List<Path> files = Files.isDirectory(path) ? caseFilesIn(path) : List.of(path);
            if (files.isEmpty()) {
                throw UserFiles.problem(path, "holds no .yaml, .yml, .json or .jsonl file");
            }
            files.forEach(file -> casesIn(file).forEach(found -> entries.add(new Entry(found, file))));
        }
        Map<String, Path> seen = new HashMap<>();
        for (Entry entry : entries) {
            Path first = seen.put(entry.evalCase().id(), entry.file());
            if (first != null) {
                throw UserFiles.problem(
                        entry.file(), "the id '" + entry.evalCase().id() + "' is already used in " + first);
            }
            if (seen.size() > MAX_CASES) {
                throw UserFiles.problem(entry.file(), "a suite holds " + MAX_CASES + " cases at most");
            }
        }
        return new Suite(paths.stream().map(Suite::nameOf).collect(Collectors.joining(", ")), List.copyOf(entries));
    }

    static String nameOf(Path path) {
        return String.valueOf(path.toAbsolutePath().normalize().getFileName());
    }

    static List<Path> caseFilesIn(Path folder) {
        return visibleIn(folder).stream().filter(Suite::isCaseFile).toList();
    }

    static List<Path> visibleIn(Path folder) {
        return UserFolders.list(folder, child -> !nameOf(child).startsWith("."));
    }

    static boolean isCaseFile(Path file) {
        return Files.isRegularFile(file) && hasExtension(file, "ya?ml|jsonl?|ndjson");
    }

    /** The cases of a text in this file's format. */
    static List<EvalCase> parse(Path file, String text) {
        if (hasExtension(file, "jsonl|ndjson")) {
            return fromLines(text);
        }
        return fromTree(hasExtension(file, "json") ? UserFiles.json(text) : StrictYaml.read(text));
    }

    static List<EvalCase> casesIn(Path file) {
        String text = UserFiles.text(file);
        List<EvalCase> cases = UserFiles.naming(file, () -> parse(file, text));
        if (cases.isEmpty()) {
            throw UserFiles.problem(file, "holds no case");
        }
        return cases;
    }

    private static List<EvalCase> fromLines(String text) {
        List<EvalCase> cases = new ArrayList<>();
        List<String> lines = text.lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            if (!line.isBlank()) {
                cases.add(at("line " + (i + 1), () -> EvalCase.from(UserFiles.json(line))));
            }
        }
        return cases;
    }

    static List<EvalCase> fromTree(JsonNode tree) {
        if (Fields.isAbsent(tree)) {
            return List.of();
        }
        List<EvalCase> cases = new ArrayList<>();
        for (JsonNode item : tree.isArray() ? tree : List.of(tree)) {
            String id = item.path("id").asText("");
            cases.add(at(
                    "case " + (cases.size() + 1) + (id.isBlank() ? "" : " (" + id + ")"), () -> EvalCase.from(item)));
        }
        return cases;
    }

    private static EvalCase at(String place, Supplier<EvalCase> reading) {
        try {
            return reading.get();
        } catch (Rejected e) {
            throw Rejected.badInput(place + ": " + e.failure().message().replaceFirst("^line 1, ", ""));
        }
    }

    static boolean hasExtension(Path file, String pattern) {
        return nameOf(file).toLowerCase(Locale.ROOT).matches(".*\\.(" + pattern + ")");
    }
}
