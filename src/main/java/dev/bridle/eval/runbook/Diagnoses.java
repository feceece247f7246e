package dev.bridle.eval.runbook;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.eval.draft.CaseDrafts;
import dev.bridle.eval.draft.CaseRequest;
import dev.bridle.eval.judge.Miss;
import dev.bridle.eval.report.DebugReport;
import dev.bridle.eval.report.Reports;
import dev.bridle.eval.results.CaseResult;
import dev.bridle.eval.results.EvalRun;
import dev.bridle.eval.results.EvalStore;
import dev.bridle.eval.results.EvalSummary;
import dev.bridle.schema.Rejected;
import dev.bridle.session.Caller;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Applies runbooks to stored runs and eval failures. It only reads: every mitigation is left to a person. */
@Singleton
public final class Diagnoses {
    /** How many of a suite's newest eval runs are searched for a pass. */
    private static final int EVAL_RUNS_SEARCHED = 100;

    private final Reports reports;
    private final EvalStore evals;
    private final CaseDrafts drafts;

    Diagnoses(Reports reports, EvalStore evals, CaseDrafts drafts) {
        this.reports = reports;
        this.evals = evals;
        this.drafts = drafts;
    }

    public Uni<Diagnosis> apply(Caller caller, Runbook runbook, Incident incident) {
        if (incident.runId() != null && incident.evalRunId() == null && incident.caseId() == null) {
            return diagnose(caller, runbook, incident.runId(), report(caller, incident.goodRunId()), List.of(), null);
        }
        if (incident.runId() != null || incident.evalRunId() == null) {
            throw Rejected.badInput("A runbook is applied to either a run, or an eval run and one of its cases.");
        }
        if (!caller.admin()) {
            throw new Rejected(Rejected.Kind.FORBIDDEN, "FORBIDDEN", "Only an admin may read eval runs.");
        }
        return evals.get(incident.evalRunId()).chain(eval -> {
            CaseResult failed = failedCase(eval, incident.caseId(), runbook);
            String runId = failed.telling().runId();
            List<String> misses =
                    failed.telling().failures().stream().map(Miss::describe).toList();
            if (runId == null) {
                throw Rejected.badInput("The case '" + failed.caseId() + "' failed before it ran: " + misses.get(0));
            }
            Uni<Optional<DebugReport>> good = incident.goodRunId() == null
                    ? lastPass(caller, eval.summary(), failed.caseId())
                    : report(caller, incident.goodRunId());
            return diagnose(
                    caller,
                    runbook,
                    runId,
                    good,
                    misses,
                    failed.telling().versions().get("fixture"));
        });
    }

    private Uni<Diagnosis> diagnose(
            Caller caller,
            Runbook runbook,
            String runId,
            Uni<Optional<DebugReport>> goodRun,
            List<String> misses,
            @Nullable String fixture) {
        return reports.of(caller, runId)
                .chain(run -> goodRun.chain(good -> {
                    if (run.stopReason() == null) {
                        // A run that goes on is what a runbook for cost is for, but only an ended one makes a case.
                        return Uni.createFrom().item(Diagnosis.of(runbook, run, good, misses, null));
                    }
                    JsonNode template = runbook.template(new Evidence(Optional.of(run), good));
                    CaseRequest request = new CaseRequest(
                            null,
                            template.path("category").textValue(),
                            fixture,
                            template.get("expected"),
                            template.get("probes"),
                            false,
                            false);
                    return drafts.from(caller, runId, request)
                            .map(draft -> Diagnosis.of(runbook, run, good, misses, draft));
                }));
    }

    private Uni<Optional<DebugReport>> report(Caller caller, @Nullable String runId) {
        return runId == null
                ? Uni.createFrom().item(Optional.empty())
                : reports.of(caller, runId).map(Optional::of);
    }

    private Uni<Optional<DebugReport>> lastPass(Caller caller, EvalSummary failing, String caseId) {
        return evals.list(failing.suite(), EVAL_RUNS_SEARCHED)
                .onItem()
                .transformToMulti(Multi.createFrom()::iterable)
                .filter(earlier -> earlier.startedAt().isBefore(failing.startedAt()))
                .onItem()
                .transformToUniAndConcatenate(earlier -> evals.get(earlier.evalRunId()))
                .onItem()
                .transformToIterable(EvalRun::results)
                .filter(result -> result.passed() && result.caseId().equals(caseId))
                .toUni()
                .chain(pass ->
                        report(caller, pass == null ? null : pass.telling().runId()))
                // Results outlive their runs, which retention removes.
                .onFailure(Rejected.class)
                .recoverWithItem(Optional.empty());
    }

    private static CaseResult failedCase(EvalRun eval, @Nullable String caseId, Runbook runbook) {
        String category = runbook.regressionCaseTemplate().path("category").asText();
        List<CaseResult> failed = eval.results().stream()
                .filter(result ->
                        !result.passed() && (caseId == null || result.caseId().equals(caseId)))
                .toList();
        return failed.stream()
                .filter(result -> result.category().wireName().equalsIgnoreCase(category))
                .findFirst()
                .or(() -> failed.stream().findFirst())
                .orElseThrow(() -> Rejected.notFound("failed case " + (caseId == null ? "" : "'" + caseId + "' ")
                        + "in " + eval.summary().evalRunId()));
    }
}
