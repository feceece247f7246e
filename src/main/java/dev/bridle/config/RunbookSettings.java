package dev.bridle.config;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithName;
import java.util.Optional;

/** The user's own runbooks. */
@ConfigMapping(prefix = "bridle")
public interface RunbookSettings {
    /** A folder of YAML files. One with the id of a shipped runbook takes its place. */
    @WithName("runbooks.dir")
    Optional<String> dir();
}
