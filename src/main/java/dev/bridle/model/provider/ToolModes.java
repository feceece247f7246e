package dev.bridle.model.provider;

import dev.bridle.config.ModelSettings;
import dev.bridle.config.internal.ProviderSettings;
import dev.bridle.model.ModelAdapter;
import dev.bridle.model.gemini.GeminiDialect;
import dev.bridle.model.internal.toolmode.AutoToolMode;
import dev.bridle.model.internal.toolmode.ServerProbe;
import dev.bridle.model.internal.toolmode.ServerProbe.Kind;
import dev.bridle.model.internal.toolmode.ToolMode;
import dev.bridle.model.internal.toolmode.ToolSupport;
import dev.bridle.model.ollama.OllamaDialect;
import dev.bridle.model.wire.Dialect;
import dev.bridle.model.wire.Endpoint;
import dev.bridle.model.wire.HttpModel;
import dev.bridle.model.wire.Transport;
import java.net.URI;
import java.time.InstantSource;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/** Reads a provider's {@code tool-mode}, and makes its models accordingly. */
record ToolModes(ProviderSettings more) {

    /** Empty for {@code auto}. */
    Optional<ToolMode> chosen(String provider, ModelSettings.Provider settings) {
        ProviderSettings.Provider own = more.providers().get(provider);
        return switch (own == null ? "auto" : own.toolMode().strip().toLowerCase(Locale.ROOT)) {
            case "native" -> Optional.of(ToolMode.NATIVE);
            case "tags" -> Optional.of(ToolMode.TAGS);
            case "constrained" -> Optional.of(ToolMode.CONSTRAINED);
            default -> settings.nativeTools() ? Optional.empty() : Optional.of(ToolMode.TAGS);
        };
    }

    Function<String, ModelAdapter> models(
            ModelSettings.Provider settings, Transport transport, Endpoint endpoint, Dialect dialect) {
        Optional<ToolMode> mode = chosen(endpoint.name(), settings);
        if (mode.isPresent()) {
            return model -> new HttpModel(transport, endpoint, dialect, model, mode.get());
        }
        Kind kind = dialect instanceof OllamaDialect
                ? Kind.OLLAMA
                : dialect instanceof GeminiDialect || isHosted(endpoint) ? Kind.NONE : Kind.LLAMA_CPP;
        ToolSupport support = new ToolSupport(new ServerProbe(transport, endpoint, kind), InstantSource.system());
        return model -> new AutoToolMode(
                model,
                support,
                new HttpModel(transport, endpoint, dialect, model, ToolMode.NATIVE),
                new HttpModel(transport, endpoint, dialect, model, ToolMode.CONSTRAINED));
    }

    private static boolean isHosted(Endpoint endpoint) {
        return endpoint.isAt("azure.com")
                || Preset.ALL.stream()
                        .filter(preset -> !preset.keyVariable().isEmpty())
                        .anyMatch(preset ->
                                endpoint.isAt(URI.create(preset.baseUrl()).getHost()));
    }
}
