package dev.bridle.session;

import dev.bridle.schema.TokenUsage;
import io.smallrye.mutiny.Uni;
import org.jspecify.annotations.Nullable;

/** A say in what a user may start. A refusal is a {@link dev.bridle.schema.Rejected}. */
public interface Admission {

    /** Asked before a prompt or a steer is committed. */
    Uni<Void> admitPrompt(Caller caller, String sessionId);

    /** Asked when a queued message is about to start its run. A refusal ends that run with the error. */
    default Uni<Void> admitRun(String user) {
        return Uni.createFrom().voidItem();
    }

    /** Asked before a client's result is committed to a session that waits, since its run then goes on. */
    default Uni<Void> admitResult(String user, String sessionId) {
        return Uni.createFrom().voidItem();
    }

    /** Asked when a user names a model. */
    void checkModel(Caller caller, String model);

    /** Whether {@link #charge} has any effect. If no admission's has, nothing is estimated. */
    default boolean keepsBudget() {
        return true;
    }

    /** Told of each model call that has ended, and of an estimate for what its provider did not report. Does not block. */
    void charge(String user, @Nullable TokenUsage usage, @Nullable Double cost);
}
