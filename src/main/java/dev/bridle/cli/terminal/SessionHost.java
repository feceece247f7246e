package dev.bridle.cli.terminal;

import dev.bridle.agent.AgentEvent;
import dev.bridle.agent.Command;
import io.smallrye.mutiny.Multi;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a terminal's sessions run. Calls block, and a refusal is thrown as {@link dev.bridle.schema.Rejected}. */
public interface SessionHost {
    int RECENT = 20;

    record Listed(String id, @Nullable String title) {}

    /** Gives the new session's id. */
    String create(@Nullable String agent, @Nullable String model, @Nullable Integer maxTurns);

    /** Readies a session that exists. */
    void resume(String sessionId);

    /** The newest {@link #RECENT}, newest first. */
    List<Listed> recent();

    void send(String sessionId, Command command);

    Multi<AgentEvent> watch(String sessionId, long after);

    /** Whether a run goes on when the terminal has gone. */
    boolean outlivesTerminal();
}
