package dev.bridle.eval.results;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.bridle.eval.judge.Miss;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An eval run with the results that it has so far, in the suite's order. */
@JsonPropertyOrder({"summary", "failed", "results"})
public record EvalRun(@JsonUnwrapped EvalSummary summary, List<CaseResult> results) {

    /** A failed case, by its first miss. */
    public record Failed(
            String caseId,
            Miss.Type failureType,
            String expected,
            String actual,
            @Nullable String traceId,
            @Nullable String runId) {

        static Failed of(CaseResult result) {
            Attempt attempt = result.telling();
            Miss first = attempt.failures().get(0);
            return new Failed(
                    result.caseId(),
                    first.type(),
                    first.expected(),
                    first.actual(),
                    attempt.traceId(),
                    attempt.runId());
        }
    }

    @JsonProperty
    public List<Failed> failed() {
        return results.stream()
                .filter(result -> !result.passed())
                .map(Failed::of)
                .toList();
    }

    public boolean allPassed() {
        return summary.passed() == summary.total();
    }
}
