package dev.bridle.model.provider;

import dev.bridle.config.ModelSettings;
import dev.bridle.config.UserPaths;
import dev.bridle.config.internal.ProviderSettings;
import dev.bridle.model.Capabilities;
import dev.bridle.model.ModelAdapter;
import dev.bridle.model.ModelRequest;
import dev.bridle.model.anthropic.AnthropicDialect;
import dev.bridle.model.gemini.GeminiDialect;
import dev.bridle.model.internal.fit.FittedModels;
import dev.bridle.model.internal.toolmode.ToolMode;
import dev.bridle.model.ollama.OllamaDialect;
import dev.bridle.model.openai.ChatDialect;
import dev.bridle.model.openai.ResponsesDialect;
import dev.bridle.model.scripted.ScriptedModel;
import dev.bridle.model.wire.Dialect;
import dev.bridle.model.wire.Endpoint;
import dev.bridle.model.wire.Transport;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.internal.Rejections;
import dev.bridle.telemetry.Secrets;
import io.smallrye.mutiny.Uni;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/** The providers that may be contacted: those with settings, and the presets that the settings' models name. */
public final class Providers {
    private static final String SCRIPTED = "scripted";
    private static final int DEFAULT_WINDOW = 128_000;
    private static final Map<String, Dialect> DIALECTS = Map.of(
            "openai-chat",
            new ChatDialect(),
            "openai-responses",
            new ResponsesDialect(),
            "anthropic",
            new AnthropicDialect(),
            "gemini",
            new GeminiDialect(),
            "ollama",
            new OllamaDialect());

    private final Map<String, Function<String, ModelAdapter>> byName = new TreeMap<>();
    private final ModelSettings settings;
    private final ToolModes toolModes;
    private final Environment environment;
    private final Transport transport;
    private final Secrets secrets;

    /** {@code mentioned} are the providers' names in the settings' chains. */
    public Providers(
            ModelSettings settings,
            Set<String> mentioned,
            Environment environment,
            Transport transport,
            Secrets secrets) {
        this(settings, Map::of, mentioned, environment, transport, secrets);
    }

    public Providers(
            ModelSettings settings,
            ProviderSettings more,
            Set<String> mentioned,
            Environment environment,
            Transport transport,
            Secrets secrets) {
        this.settings = settings;
        this.toolModes = new ToolModes(more);
        this.environment = environment;
        this.transport = transport;
        this.secrets = secrets;
        environment.apiKeys().forEach(secrets::add);
        settings.providers().values().forEach(provider -> provider.apiKey().ifPresent(secrets::add));
        Set<String> names = new TreeSet<>(settings.providers().keySet());
        names.addAll(more.providers().keySet());
        mentioned.stream().filter(name -> Preset.named(name).isPresent()).forEach(names::add);
        names.forEach(name -> byName.put(name, open(name)));
    }

    public Set<String> names() {
        return byName.keySet();
    }

    public Optional<ModelAdapter> model(String provider, String model) {
        return Optional.ofNullable(byName.get(provider)).map(models -> models.apply(model));
    }

    /** What the model would send for the request. Empty if the provider is unknown, or has no dialect. */
    public Optional<Uni<ModelRequest>> preview(String provider, String model, ModelRequest request) {
        return byName.get(provider) instanceof FittedModels models
                ? Optional.of(models.preview(model, request))
                : Optional.empty();
    }

    /** The window that the model's server reports, if it is one that can be asked. */
    public Optional<Uni<Integer>> reportedWindow(String provider, String model) {
        return byName.get(provider) instanceof FittedModels models ? models.reportedWindow(model) : Optional.empty();
    }

    private Function<String, ModelAdapter> open(String name) {
        // For a name with no settings, the mapping gives the defaults.
        ModelSettings.Provider own = Objects.requireNonNull(settings.providers().get(name));
        Optional<Preset> preset = Preset.named(name);
        Optional<String> address =
                own.baseUrl().or(() -> preset.flatMap(environment::baseUrl)).or(() -> preset.map(Preset::baseUrl));
        String dialectName = own.dialect()
                .map(dialect -> dialect.strip().toLowerCase(Locale.ROOT))
                .or(() -> preset.map(vendor -> vendor.dialectAt(address.orElseThrow())))
                .orElse("");
        Capabilities capabilities = capabilities(name, own);
        if (dialectName.equals(SCRIPTED)) {
            ScriptedModel script = script(name, own);
            return model -> script.as(name + "/" + model, capabilities);
        }
        Dialect dialect = DIALECTS.get(dialectName);
        if (dialect == null) {
            throw Rejected.badSetting(
                    "bridle.providers." + name + ".dialect",
                    (dialectName.isEmpty() ? "is missing" : "'" + dialectName + "' is unknown") + "; use "
                            + String.join(", ", new TreeSet<>(DIALECTS.keySet())) + " or " + SCRIPTED);
        }
        String baseUrl = address.orElseGet(() -> Preset.ownerOf(dialectName).baseUrl());
        // A vendor's key in the environment is not sent to an address that the settings chose.
        String apiKey = own.apiKey()
                .or(() -> preset.filter(any -> own.baseUrl().isEmpty()).flatMap(environment::apiKey))
                .orElse("");
        Endpoint endpoint =
                new Endpoints(name, own, environment, secrets).checked(dialect, baseUrl, apiKey.strip(), capabilities);
        boolean windowIsFixed = own.windowTokens().isPresent()
                || environment.get("bridle.context.window-tokens").isPresent()
                || settings.windowTokens() != DEFAULT_WINDOW
                || dialect instanceof OllamaDialect;
        return new FittedModels(toolModes.models(own, transport, endpoint, dialect), windowIsFixed);
    }

    private Capabilities capabilities(String name, ModelSettings.Provider own) {
        int window = own.windowTokens().orElse(settings.windowTokens());
        boolean nativeTools = toolModes.chosen(name, own).orElse(ToolMode.NATIVE) == ToolMode.NATIVE;
        return new Capabilities(own.streaming(), nativeTools, own.images(), window);
    }

    private static ScriptedModel script(String name, ModelSettings.Provider own) {
        String setting = "bridle.providers." + name + ".script";
        String file = own.script().orElseThrow(() -> Rejected.badSetting(setting, "is missing"));
        return Rejections.inSetting(setting, () -> ScriptedModel.fromFile(UserPaths.resolve(file)));
    }
}
