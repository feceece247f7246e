package dev.bridle.eval.run;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.config.EvalSettings;
import dev.bridle.config.ToolSettings;
import dev.bridle.config.UserPaths;
import dev.bridle.context.AgentProfile;
import dev.bridle.context.Agents;
import dev.bridle.eval.cases.EvalCase;
import dev.bridle.eval.cases.Suite;
import dev.bridle.eval.results.EvalOptions;
import dev.bridle.model.ModelAdapter;
import dev.bridle.model.Models;
import dev.bridle.model.scripted.DemoModel;
import dev.bridle.model.scripted.ScriptedModel;
import dev.bridle.schema.Ids;
import dev.bridle.schema.Json;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.UserFiles;
import dev.bridle.tool.Workspaces;
import dev.bridle.tool.files.ProtectedPaths;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prepares a whole suite before any of it runs, so that a mistake in its last case costs no tokens. */
@Singleton
final class CasePreparer {
    private record Fixture(
            Listing workspace,
            @Nullable Path notes,
            @Nullable JsonNode script,
            @Nullable String hash) {}

    private final Agents agents;
    private final Models models;
    private final Provider<Workspaces> workspaces;
    private final ProtectedPaths protectedPaths;
    private final Path configuredWorkspace;
    private final EvalSettings settings;

    CasePreparer(
            Agents agents,
            Models models,
            Provider<Workspaces> workspaces,
            ProtectedPaths protectedPaths,
            ToolSettings tools,
            EvalSettings settings) {
        this.agents = agents;
        this.models = models;
        this.workspaces = workspaces;
        this.protectedPaths = protectedPaths;
        this.configuredWorkspace = UserPaths.resolve(tools.workspace());
        this.settings = settings;
    }

    /** It blocks. A case that does not say where it runs gets a copy of this user's workspace. */
    List<PreparedCase> prepare(Suite suite, EvalOptions options, String user) {
        Map<Path, Fixture> fixtures = new HashMap<>();
        Map<Path, Fixture> copies = new HashMap<>();
        return suite.entries().stream()
                .map(entry -> {
                    try {
                        Path folder = entry.fixture();
                        Fixture fixture = folder != null
                                ? fixtures.computeIfAbsent(folder, this::read)
                                : copies.computeIfAbsent(
                                        workspaceOf(entry, user), root -> new Fixture(list(root), null, null, null));
                        return prepareCase(entry.evalCase(), fixture, options, options.model() == null);
                    } catch (Rejected e) {
                        throw UserFiles.problem(
                                entry.file(), "case '" + entry.evalCase().id() + "': " + e.getMessage());
                    }
                })
                .toList();
    }

    private PreparedCase prepareCase(EvalCase evalCase, Fixture fixture, EvalOptions options, boolean playsScript) {
        AgentProfile agent = agents.get(
                options.agent() != null
                        ? options.agent()
                        : Objects.requireNonNullElse(evalCase.agent(), AgentProfile.DEFAULT));
        JsonNode script = !playsScript ? null : evalCase.script() != null ? evalCase.script() : fixture.script();
        String modelName =
                options.model() != null ? options.model() : evalCase.model() != null ? evalCase.model() : agent.model();
        Supplier<ModelAdapter> model =
                script == null ? () -> models.resolve(modelName) : () -> models.around(ScriptedModel.fromTree(script));
        // An unknown model or a broken script is refused now.
        ModelAdapter unused = model.get();

        Map<String, String> versions =
                new HashMap<>(Map.of("agent", agent.name(), "caseHash", Ids.hash(Json.write(evalCase))));
        Optional.ofNullable(evalCase.fixtureVersion()).ifPresent(version -> versions.put("fixtureVersion", version));
        Optional.ofNullable(evalCase.fixture()).ifPresent(folder -> versions.put("fixture", folder));
        Optional.ofNullable(fixture.hash()).ifPresent(hash -> versions.put("fixtureHash", hash));
        boolean demo = script == null && modelName == null && models.isDemo();
        return new PreparedCase(
                evalCase,
                options.attemptsOf(evalCase),
                agent.name(),
                model,
                evalCase.expected().judge() == null
                        ? null
                        : models.resolve(settings.judgeModel().orElse(null)),
                fixture.workspace(),
                fixture.notes(),
                versions,
                demo ? List.of("No model is configured, so the demo model answered.") : List.of(),
                script != null,
                script != null && evalCase.recordedWith() != null && isReal(modelName)
                        ? prepareCase(evalCase, fixture, options, false)
                        : null);
    }

    /** A case with a script must run where its model is not configured. */
    private boolean isReal(@Nullable String model) {
        try {
            return !models.resolve(model).name().equals(DemoModel.NAME);
        } catch (Rejected unknown) {
            return false;
        }
    }

    private Fixture read(Path folder) {
        Path notes = folder.resolve("notes");
        Path workspace = folder.resolve("workspace");
        Optional<Path> script = Stream.of("script.yaml", "script.yml", "script.json")
                .map(folder::resolve)
                .filter(Files::exists)
                .findFirst();
        if (!Files.isDirectory(workspace) && !Files.isDirectory(notes) && script.isEmpty()) {
            throw Rejected.badInput(
                    "the fixture " + folder + " is not a folder with workspace/, notes/ or script.yaml");
        }
        return new Fixture(
                list(workspace),
                Files.isDirectory(notes) ? notes : null,
                script.map(UserFiles::tree).orElse(null),
                list(folder).hash());
    }

    /** A workspace that does not exist is not made. */
    private Path workspaceOf(Suite.Entry entry, String starter) {
        Path named = entry.workspace();
        if (named == null) {
            String user = Objects.requireNonNullElse(entry.evalCase().user(), starter);
            return Files.isDirectory(configuredWorkspace)
                    ? workspaces.get().of(user).root()
                    : configuredWorkspace;
        }
        if (protectedPaths.isOwn(named)) {
            throw Rejected.badInput(
                    "the workspace " + named + " is not a folder that can be copied; give the case a fixture");
        }
        return named;
    }

    /** A copy of Bridle's own settings or data would not be protected, so none is made. */
    private Listing list(Path folder) {
        return Listing.of(folder, settings.maxFixtureMb(), protectedPaths::isOwn);
    }
}
