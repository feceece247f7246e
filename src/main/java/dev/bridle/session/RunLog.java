package dev.bridle.session;

import dev.bridle.agent.Stored;
import java.util.List;
import java.util.Map;

/**
 * One run as the log holds it.
 *
 * @param history every event before its {@code run_start}
 * @param events from its {@code run_start} to its {@code run_end}, or to now
 * @param texts by hash, what its {@code context_built} refers to
 */
public record RunLog(
        Session session, String runId, List<Stored> history, List<Stored> events, Map<String, String> texts) {}
