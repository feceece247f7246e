package dev.bridle.cli.boot;

import io.quarkus.runtime.StartupEvent;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.nio.channels.ClosedChannelException;
import org.jboss.logging.Logger;

/** Mutiny's settings hold for the whole JVM, so only the program changes them, and the library does not. */
@Singleton
final class MutinyTuning {
    private static final Logger LOG = Logger.getLogger(MutinyTuning.class);

    /** Every socket and stream has queues that grow by this many slots. At Mutiny's 256, each takes a kilobyte when empty. */
    private static final int QUEUE_SLOTS = 32;

    void apply(@Observes StartupEvent event) {
        // A run outlives the request that started it and is given its caller and its span by hand. To carry them into
        // every callback would be work for each chunk, and for nothing.
        Infrastructure.clearInterceptors();
        Infrastructure.setBufferSizeS(QUEUE_SLOTS);
        Infrastructure.setDroppedExceptionHandler(MutinyTuning::logDropped);
    }

    /** A client that leaves cancels its stream, and the write that was under way then fails with nobody to tell. */
    private static void logDropped(Throwable failure) {
        Logger.Level level = failure instanceof ClosedChannelException ? Logger.Level.DEBUG : Logger.Level.ERROR;
        LOG.log(level, "A failure had no subscriber left to take it", failure);
    }
}
