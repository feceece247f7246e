package dev.bridle.cli.boot;

import io.quarkus.runtime.StartupEvent;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/** Mutiny's settings hold for the whole JVM, so only the program changes them, and the library does not. */
@Singleton
final class MutinyTuning {
    /** Every socket and stream has queues that grow by this many slots. At Mutiny's 256, each takes a kilobyte when empty. */
    private static final int QUEUE_SLOTS = 32;

    void apply(@Observes StartupEvent event) {
        // A run outlives the request that started it and is given its caller and its span by hand. To carry them into
        // every callback would be work for each chunk, and for nothing.
        Infrastructure.clearInterceptors();
        Infrastructure.setBufferSizeS(QUEUE_SLOTS);
    }
}
