package dev.bridle.cli.boot;

import io.quarkus.runtime.StartupEvent;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/**
 * Stops Quarkus from carrying the current request and span into every Mutiny callback. A run outlives the request that
 * started it and is given its caller and its span by hand, so that work would be done for each chunk, and for nothing.
 */
@Singleton
final class PlainCallbacks {

    void stopPropagatingContext(@Observes StartupEvent event) {
        Infrastructure.clearInterceptors();
    }
}
