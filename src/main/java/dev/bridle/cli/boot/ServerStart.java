package dev.bridle.cli.boot;

import dev.bridle.schema.Rejected;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.inject.Singleton;
import java.util.Comparator;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** Checks a server's settings before its port opens, and holds readiness back until it takes work. */
@Singleton
@Readiness
public final class ServerStart implements HealthCheck {
    private static final int MAX_PORT = 65_535;

    private volatile boolean ready;

    /** Each bean checks its settings in its constructor. Other commands create only the beans that they use. */
    void createEveryBean(@Observes StartupEvent event, Config config, BeanManager beans) {
        if (config.getValue("quarkus.http.host-enabled", Boolean.class)) {
            if (config.getValue("quarkus.http.port", Integer.class) > MAX_PORT) {
                throw Rejected.badSetting("quarkus.http.port", "must be at most " + MAX_PORT);
            }
            beans.getBeans(Object.class, Any.Literal.INSTANCE).stream()
                    .filter(bean -> bean.getScope() == Singleton.class)
                    .filter(bean -> className(bean).startsWith("dev.bridle."))
                    .sorted(Comparator.comparing(ServerStart::className))
                    .forEach(bean -> beans.getReference(bean, Object.class, beans.createCreationalContext(bean)));
        }
    }

    public void markReady() {
        ready = true;
    }

    @Override
    public HealthCheckResponse call() {
        return HealthCheckResponse.named("started").status(ready).build();
    }

    private static String className(Bean<?> bean) {
        return bean.getBeanClass().getName();
    }
}
