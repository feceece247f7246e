package dev.bridle.eval.results;

import dev.bridle.eval.judge.Miss;
import java.math.BigDecimal;
import java.util.stream.Collectors;

/** An eval run as the JUnit XML that CI systems show: a test for each case, whose class is its category. */
public final class JUnitXml {

    private JUnitXml() {}

    public static String of(EvalRun run) {
        EvalSummary summary = run.summary();
        boolean cutShort = summary.done() < summary.total();
        String unfinished = """
                  <testcase name="all cases ran" classname="eval" time="0">
                    <error message="%s of %s cases ran"/>
                  </testcase>
                """.formatted(summary.done(), summary.total());
        return """
                <?xml version="1.0" encoding="UTF-8"?>
                <testsuite name="%s" tests="%s" failures="%s" errors="%s" time="%s">
                  <properties>
                    <property name="evalRunId" value="%s"/>
                  </properties>
                %s</testsuite>
                """.formatted(
                escape(summary.suite()),
                run.results().size() + (cutShort ? 1 : 0),
                run.failed().size(),
                cutShort ? 1 : 0,
                seconds(run.results().stream().mapToLong(JUnitXml::millis).sum()),
                summary.evalRunId(),
                run.results().stream().map(JUnitXml::testCase).collect(Collectors.joining())
                        + (cutShort ? unfinished : ""));
    }

    private static String testCase(CaseResult result) {
        String opening = "  <testcase name=\"%s\" classname=\"eval.%s\" time=\"%s\""
                .formatted(escape(result.caseId()), result.category().wireName(), seconds(millis(result)));
        if (result.passed()) {
            return opening + "/>\n";
        }
        Attempt attempt = result.telling();
        Miss first = attempt.failures().get(0);
        String detail = attempt.failures().stream().map(Miss::describe).collect(Collectors.joining("\n"))
                + (attempt.runId() == null ? "" : "\nrun " + attempt.runId() + ", trace " + attempt.traceId());
        return "%s>\n    <failure type=\"%s\" message=\"%s\">%s</failure>\n  </testcase>\n"
                .formatted(opening, first.type().wireName(), escape(first.describe()), escape(detail));
    }

    private static long millis(CaseResult result) {
        return result.attempts().stream().mapToLong(Attempt::millis).sum();
    }

    private static String seconds(long millis) {
        return BigDecimal.valueOf(millis, 3).toPlainString();
    }

    /** XML 1.0 has no way to write most control characters or half a surrogate pair. */
    private static String escape(String text) {
        return text.replaceAll("[^\\t\\n\\r\\x20-\\uD7FF\\uE000-\\uFFFD\\x{10000}-\\x{10FFFF}]", "\uFFFD")
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;");
    }
}
