package dev.bridle.session;

import dev.bridle.config.StoreSettings;
import dev.bridle.schema.Rejected;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Deletes the sessions that have been idle for longer than {@code bridle.retention}. */
@Singleton
final class Retention {
    /** Small, so that the writer is never long away from live runs. */
    private static final int BATCH = 20;

    private final Optional<Duration> kept;
    private final Wiring wiring;
    private final Drivers drivers;

    Retention(StoreSettings settings, Wiring wiring, Drivers drivers) {
        this.kept = settings.retention();
        this.wiring = wiring;
        this.drivers = drivers;
        if (kept.filter(time -> time.isNegative() || time.isZero()).isPresent()) {
            throw Rejected.badSetting("bridle.retention", "must be above zero, such as 90d");
        }
    }

    Uni<Void> deleteSome() {
        if (kept.isEmpty() || wiring.role() != Wiring.Role.SERVER) {
            return Uni.createFrom().voidItem();
        }
        return wiring.database
                .write(sql -> {
                    List<String> expired =
                            SessionRows.idleSince(sql, Instant.now().minus(kept.get()), BATCH);
                    for (String id : expired) {
                        SessionRows.delete(sql, id);
                    }
                    return expired;
                })
                .invoke(expired -> expired.forEach(id -> {
                    drivers.forget(id);
                    wiring.peers.tellDeleted(id);
                }))
                .replaceWithVoid();
    }
}
