package dev.bridle.session;

import dev.bridle.agent.RunKit;
import io.smallrye.mutiny.Uni;
import org.jspecify.annotations.Nullable;

/** Where a session's runs get their model, tools and context. */
interface Kits {

    /** Refuses an unknown agent or model. */
    void check(String agent, @Nullable String model);

    Uni<RunKit> prepare(Session session);
}
