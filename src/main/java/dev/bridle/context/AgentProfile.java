package dev.bridle.context;

import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A named agent.
 *
 * @param model an alias or {@code provider/model}; absent, the default
 * @param tools the names or globs of its tools; absent, all
 * @param requiresSources whether it refuses to answer when no passage was found
 */
public record AgentProfile(
        String name, @Nullable String model, @Nullable List<String> tools, boolean requiresSources) {

    public static final String DEFAULT = "default";

    boolean mayUse(String tool) {
        return tools == null
                || tools.stream()
                        .anyMatch(glob -> tool.matches(Pattern.quote(glob).replace("*", "\\E.*\\Q")));
    }
}
