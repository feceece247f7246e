package dev.bridle.eval.runbook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.eval.draft.CaseDraft;
import dev.bridle.eval.report.DebugReport;
import dev.bridle.eval.report.Markdown;
import dev.bridle.eval.report.Yaml;
import dev.bridle.schema.Json;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A runbook, filled in for one run.
 *
 * @param goodRunId the run that went well, with which the checks compare
 * @param evalFailures what the run missed, if it was an eval case's
 * @param regressionCase a draft, as the YAML of a suite; absent while the run goes on
 * @param caseCatchesRun whether the run fails the draft, which is otherwise no regression test yet
 */
public record Diagnosis(
        String runbook,
        String alertName,
        Runbook.Severity severity,
        String runId,
        String traceId,
        @Nullable String traceUrl,
        @Nullable String goodRunId,
        List<String> evalFailures,
        List<Check> firstChecks,
        List<Runbook.Mitigation> mitigation,
        List<String> rootCauseFields,
        @Nullable String regressionCase,
        boolean caseCatchesRun) {
    /** {@code changed} is absent when there is no good run to compare with. */
    public record Check(
            String question,
            @Nullable Fact fact,
            @Nullable JsonNode value,
            @Nullable JsonNode goodValue,
            @Nullable Boolean changed,
            List<String> how) {
        private static Check of(Runbook.Check check, Evidence evidence) {
            Optional<Fact> fact = Optional.ofNullable(check.fact());
            Optional<JsonNode> value = fact.flatMap(asked -> evidence.bad().flatMap(asked::of));
            Optional<JsonNode> good = fact.flatMap(asked -> evidence.good().flatMap(asked::of));
            return new Check(
                    check.question(),
                    check.fact(),
                    value.orElse(null),
                    good.orElse(null),
                    (fact.isPresent() && evidence.good().isPresent()) ? Boolean.valueOf(!value.equals(good)) : null,
                    check.how().stream().map(evidence::fill).toList());
        }

        private String toMarkdown() {
            String found = fact == null ? "" : "\n\nThis run: " + shown(value);
            String compared = changed == null
                    ? ""
                    : changed ? "\n\n**Changed.** The good run: " + shown(goodValue) : "\n\nThe good run had the same.";
            return "### " + Markdown.text(question) + found + compared + "\n" + steps(how);
        }

        private static String shown(@Nullable JsonNode value) {
            return value == null ? "none" : Markdown.text(Evidence.asText(value));
        }
    }

    static Diagnosis of(
            Runbook runbook,
            DebugReport run,
            Optional<DebugReport> good,
            List<String> evalFailures,
            @Nullable CaseDraft draft) {
        Evidence evidence = new Evidence(Optional.of(run), good);
        return new Diagnosis(
                runbook.id(),
                runbook.alertName(),
                runbook.severity(),
                run.runId(),
                run.traceId(),
                run.traceUrl(),
                good.map(DebugReport::runId).orElse(null),
                evalFailures,
                runbook.firstChecks().stream()
                        .map(check -> Check.of(check, evidence))
                        .toList(),
                runbook.mitigation().stream()
                        .map(step -> new Runbook.Mitigation(
                                evidence.fill(step.action()),
                                step.how().stream().map(evidence::fill).toList()))
                        .toList(),
                runbook.rootCauseFields(),
                draft == null ? null : draft.yaml(),
                draft != null && !draft.failures().isEmpty());
    }

    /** The start of an incident's write-up, with front matter as a debug report has. */
    public String toMarkdown() {
        ObjectNode properties = ((ObjectNode) Json.tree(this))
                .retain("runbook", "alertName", "severity", "runId", "traceId", "traceUrl", "goodRunId");
        properties.putArray("tags").add("bridle/incident");
        return "---\n" + Yaml.write(properties) + "---\n\n# " + severity + " " + Markdown.text(alertName) + "\n"
                + Markdown.section("What the eval missed", Markdown.list(evalFailures))
                + Markdown.section(
                        "First checks",
                        firstChecks.stream().map(Check::toMarkdown).collect(Collectors.joining("\n")))
                + Markdown.section(
                        "Mitigation",
                        mitigation.stream()
                                .map(step -> Markdown.text(step.action()) + "\n" + steps(step.how()))
                                .collect(Collectors.joining("\n")))
                + Markdown.section(
                        "Root cause",
                        Markdown.list(rootCauseFields.stream()
                                .map(field -> field + ":")
                                .toList()))
                + Markdown.section("Regression case", caseAsMarkdown());
    }

    private String caseAsMarkdown() {
        if (regressionCase == null) {
            return "A case is drafted once the run has ended.\n";
        }
        String advice = caseCatchesRun
                ? "The run fails this case."
                : "The run passes this case: add an expectation that its answer misses.";
        return advice + "\n\n" + Markdown.block(regressionCase);
    }

    private static String steps(List<String> how) {
        return how.isEmpty() ? "" : "\n" + Markdown.block(String.join("\n", how));
    }
}
