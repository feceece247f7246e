package dev.bridle.telemetry;

import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.jboss.logmanager.ExtHandler;

/** Masks each log line after it is formatted, so that parameters and stack traces are covered, whoever logs them. */
@Singleton
final class LogMasking {
    private final Secrets secrets;

    LogMasking(Secrets secrets) {
        this.secrets = secrets;
    }

    void beforeOthersStart(@Observes @Priority(1) StartupEvent start) {
        cover(Logger.getLogger("").getHandlers());
    }

    void cover(Handler... handlers) {
        for (Handler handler : handlers) {
            Formatter plain = handler.getFormatter();
            if (plain != null) {
                handler.setFormatter(new Formatter() {
                    @Override
                    public String format(LogRecord line) {
                        return secrets.mask(plain.format(line));
                    }
                });
            }
            if (handler instanceof ExtHandler parent) {
                cover(parent.getHandlers());
            }
        }
    }
}
