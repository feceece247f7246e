package dev.bridle.eval.runbook;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.eval.cases.EvalCase;
import dev.bridle.schema.Json;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.internal.Rejections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What to check and do when an alert fires.
 *
 * @param rootCauseFields what the write-up of an incident must answer
 * @param regressionCaseTemplate the {@code category}, {@code expected} and {@code probes} of an eval case
 */
public record Runbook(
        String id,
        String alertName,
        Severity severity,
        @Nullable String summary,
        List<Check> firstChecks,
        List<Mitigation> mitigation,
        List<String> rootCauseFields,
        JsonNode regressionCaseTemplate) {
    public enum Severity {
        P0,
        P1,
        P2;

        @JsonCreator
        static Severity named(String name) {
            require(name.matches("[Pp][012]"), "'severity' must be P0, P1 or P2");
            return valueOf(name.toUpperCase(Locale.ROOT));
        }
    }

    /** {@code how} lists settings, commands and routes, here and in a mitigation. */
    public record Check(String question, @Nullable Fact fact, List<String> how) {
        public Check {
            require(question != null, "a check needs 'question'");
            how = how == null ? List.of() : how;
            require(how.isEmpty() || isFilled(how), "'how' has an empty item");
        }
    }

    public record Mitigation(String action, List<String> how) {
        public Mitigation {
            require(action != null && isFilled(how), "a mitigation needs 'action', and a list under 'how'");
        }
    }

    public Runbook {
        require(
                id != null && id.matches("[A-Za-z0-9][\\w.-]{0,59}"),
                "needs an 'id' of up to 60 letters, digits or dashes");
        require(alertName != null, "needs 'alertName'");
        require(severity != null, "needs 'severity': P0, P1 or P2");
        require(isFilled(firstChecks), "needs a list of 'firstChecks'");
        require(isFilled(mitigation), "needs a list under 'mitigation'");
        require(isFilled(rootCauseFields), "needs a list of 'rootCauseFields'");
        require(
                regressionCaseTemplate != null
                        && regressionCaseTemplate.isObject()
                        && regressionCaseTemplate
                                .propertyStream()
                                .allMatch(key ->
                                        Set.of("category", "expected", "probes").contains(key.getKey())),
                "needs a 'regressionCaseTemplate' with only 'category', 'expected' and 'probes'");
    }

    /** Fills every blank once, so that a mistake shows now and not during an incident. */
    static Runbook from(JsonNode tree) {
        if (!tree.isObject()) {
            throw Rejected.badInput("expected one runbook, with keys such as 'id' and 'alertName'");
        }
        Runbook runbook = Json.convertStrictly(tree, Runbook.class);
        runbook.steps().forEach(Evidence.none()::fill);
        Rejections.at(
                "regressionCaseTemplate",
                () -> EvalCase.from(
                        runbook.template(Evidence.none()).put("id", runbook.id).put("task", "any")));
        return runbook;
    }

    /** Every setting, command and route that the runbook names. */
    public Stream<String> steps() {
        return Stream.concat(
                firstChecks.stream().flatMap(check -> check.how().stream()),
                mitigation.stream().flatMap(step -> step.how().stream()));
    }

    ObjectNode template(Evidence evidence) {
        return (ObjectNode) evidence.fill(regressionCaseTemplate).orElseThrow();
    }

    private static boolean isFilled(@Nullable List<?> list) {
        return list != null && !list.isEmpty() && list.stream().allMatch(Objects::nonNull);
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
