package dev.bridle.agent;

import io.smallrye.mutiny.Uni;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Lets a cancel cut short the one slow thing that a loop is waiting for. It lives on the log's executor. */
final class Interrupter {
    private @Nullable Runnable current;

    /** The work's result, or nothing if it was interrupted, in which case it has been cancelled. */
    <T> Uni<Optional<T>> guard(Uni<T> work) {
        Uni<Optional<T>> interruption =
                Uni.createFrom().emitter(signal -> current = () -> signal.complete(Optional.empty()));
        return Uni.combine().any().of(interruption, work.map(Optional::ofNullable));
    }

    void interrupt() {
        Runnable signal = current;
        current = null;
        if (signal != null) {
            signal.run();
        }
    }
}
