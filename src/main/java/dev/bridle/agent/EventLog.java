package dev.bridle.agent;

import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Function;

/** One session's log, as the loop sees it. Everything here is called, and answers, on {@link #executor}. */
public interface EventLog {

    String sessionId();

    /** The fold of every event committed so far. */
    SessionState state();

    /**
     * Commits events, all or none. A command may get in first, so they are given as a decision on the state, which is
     * taken again if the state has moved on; it may decide on none.
     *
     * @param texts by hash, those that the events refer to
     */
    Uni<Void> append(Map<String, String> texts, Function<SessionState, List<Event>> decision);

    default Uni<Void> append(Function<SessionState, List<Event>> decision) {
        return append(Map.of(), decision);
    }

    default Uni<Void> append(Event event) {
        return append(state -> List.of(event));
    }

    Uni<Map<String, String>> texts(List<String> hashes);

    void emit(AgentEvent.Live event);

    /** Fails unless this process still owns the run. It is the last word before an effect. */
    Uni<Void> confirmOwnership();

    /** Runs tasks one at a time, in order. */
    Executor executor();
}
