package dev.bridle.eval.runbook;

import org.jspecify.annotations.Nullable;

/**
 * What a runbook is applied to: a run, or a failed case of an eval run.
 *
 * @param caseId absent, the eval run's first failed case, of the runbook's category if there is one
 * @param goodRunId a run to compare with; absent, for an eval, the last run in which the case passed
 */
public record Incident(
        @Nullable String runId,
        @Nullable String evalRunId,
        @Nullable String caseId,
        @Nullable String goodRunId) {}
