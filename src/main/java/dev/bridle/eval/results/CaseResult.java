package dev.bridle.eval.results;

import dev.bridle.eval.cases.Category;
import dev.bridle.eval.cases.EvalCase;
import dev.bridle.schema.TokenUsage;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How a case did over its attempts. It is stored as JSON: fields may be added, and none is renamed or removed. */
public record CaseResult(
        String caseId,
        Category category,
        String task,
        @Nullable String regressionOf,
        boolean passed,
        double passRate,
        List<Attempt> attempts) {

    public static CaseResult of(EvalCase evalCase, List<Attempt> attempts) {
        double rate = (double) attempts.stream().filter(Attempt::passed).count() / attempts.size();
        boolean passed = rate >= Objects.requireNonNullElse(evalCase.minPassRate(), 1.0);
        return new CaseResult(
                evalCase.id(), evalCase.category(), evalCase.task(), evalCase.regressionOf(), passed, rate, attempts);
    }

    /** The attempt to look at: the first that went as the case did. */
    public Attempt telling() {
        return attempts.stream()
                .filter(attempt -> attempt.passed() == passed)
                .findFirst()
                .orElseThrow();
    }

    public long tokens() {
        return attempts.stream()
                .mapToLong(attempt -> TokenUsage.spent(attempt.tokenUsage()))
                .sum();
    }
}
