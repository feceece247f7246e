package dev.bridle.config.internal;

import dev.bridle.config.internal.Constraints.Matches;
import io.quarkus.arc.Unremovable;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;

/** How costs are labelled. No bean injects it, since {@link Money} reads it. */
@Unremovable
@ConfigMapping(prefix = "bridle")
public interface CostSettings {
    /** The currency of the prices. It labels costs, and converts nothing. */
    @WithDefault(Money.DEFAULT_CURRENCY)
    @Matches(regex = "[A-Za-z]{3}", message = "'%s' is not a currency's code, such as EUR")
    String currency();
}
