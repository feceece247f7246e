package dev.bridle.cli.internal;

import dev.bridle.agent.Command;
import dev.bridle.agent.Event;
import dev.bridle.schema.Json;
import dev.bridle.schema.internal.JsonSchemas;
import io.smallrye.config.ConfigSourceContext;
import io.smallrye.config.ConfigSourceFactory;
import io.smallrye.config.ConfigValue;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.eclipse.microprofile.config.spi.ConfigSource;
import org.jboss.logging.Logger;
import org.sqlite.SQLiteJDBCLoader;

/**
 * Loads the libraries that every run needs on a second thread, while Quarkus boots on the first. It is a factory of no
 * settings, since that is the first moment at which the settings tell which database is used.
 */
public final class Preload implements ConfigSourceFactory {
    private static final AtomicBoolean STARTED = new AtomicBoolean();
    private static final CompletableFuture<Boolean> UNPACKED = new CompletableFuture<>();

    @Override
    public Iterable<ConfigSource> getConfigSources(ConfigSourceContext settings) {
        if (!STARTED.getAndSet(true)) {
            ConfigValue url = settings.getValue("bridle.database.url");
            boolean sqlite = url == null || url.getValue() == null;
            Thread thread = new Thread(() -> load(sqlite), "bridle-preload");
            thread.setDaemon(true);
            thread.start();
        }
        return List.of();
    }

    /** An exit while SQLite's library is being unpacked would leave its temporary files behind. */
    public static void await() {
        if (STARTED.get()) {
            UNPACKED.join();
        }
    }

    private static void load(boolean sqlite) {
        try {
            UNPACKED.complete(sqlite && SQLiteJDBCLoader.initialize());
            JsonSchemas.faults(Json.object().put("type", "object"), Json.object());
            Json.MAPPER.readerFor(Command.Prompt.class);
            List.of(Command.Prompt.class, Event.RunStart.class, Event.AssistantMessage.class, Event.RunEnd.class)
                    .forEach(Json.MAPPER::writerFor);
        } catch (Exception e) {
            Logger.getLogger(Preload.class).debug("What needs the library will report this", e);
        } finally {
            UNPACKED.complete(false);
        }
    }
}
