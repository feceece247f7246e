package dev.bridle.tool.sandbox;

import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** Says whether commands are sandboxed. It is always up, since a server without bash still takes work. */
@Readiness
@Singleton
final class SandboxHealth implements HealthCheck {
    private final Sandbox sandbox;

    SandboxHealth(Sandbox sandbox) {
        this.sandbox = sandbox;
    }

    @Override
    public HealthCheckResponse call() {
        return HealthCheckResponse.named("sandbox")
                .up()
                .withData("active", sandbox.active())
                .withData("detail", sandbox.detail())
                .build();
    }
}
