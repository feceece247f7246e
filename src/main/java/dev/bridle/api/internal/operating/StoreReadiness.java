package dev.bridle.api.internal.operating;

import dev.bridle.session.Node;
import io.smallrye.health.api.AsyncHealthCheck;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** Down while events cannot be stored, and while the server drains. The cause is in the log: health needs no token. */
@Readiness
@Singleton
final class StoreReadiness implements AsyncHealthCheck {
    private final Node node;

    StoreReadiness(Node node) {
        this.node = node;
    }

    @Override
    public Uni<HealthCheckResponse> call() {
        return Uni.createFrom()
                .item(HealthCheckResponse.named("store").status(node.isReady()).build());
    }
}
