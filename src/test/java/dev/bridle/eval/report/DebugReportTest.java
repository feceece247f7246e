package dev.bridle.eval.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.agent.Event;
import dev.bridle.eval.report.DebugReport.ToolCall;
import dev.bridle.schema.Failure;
import dev.bridle.schema.UserFiles;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DebugReportTest {

    @Test
    void tellsWhatBecameOfEachCall() {
        DebugReport report = report(new SampleRun("Go.")
                .ran("bash", "{}", "hi", false)
                .ran("read_file", "{}", "No such file.", true)
                .denied("write_file")
                .answers("Done."));

        assertThat(report.toolCalls())
                .extracting(
                        ToolCall::name,
                        ToolCall::started,
                        ToolCall::ok,
                        ToolCall::summary,
                        ToolCall::error,
                        ToolCall::millis)
                .containsExactly(
                        tuple("bash", true, true, "hi", null, 1000L),
                        tuple("read_file", true, false, null, "No such file.", 1000L),
                        tuple("write_file", false, false, null, "Denied.", null));
        assertThat(report.tokenUsage().totalTokens()).isEqualTo(60);
        assertThat(report.traceUrl()).isEqualTo("http://127.0.0.1:16686/trace/abc123");
        assertThat(report.findings()).containsExactly("read_file failed.", "write_file was denied (a rule).");
    }

    @Test
    void pointsAtLoopsRetriesAndUncitedAnswers() {
        DebugReport report = report(new SampleRun("Go.")
                .add(new Event.ModelRetry("mock/a", new Failure("MODEL_OVERLOADED", "Busy.")))
                .retrieved("plan.md")
                .retrieved("plan.md")
                .retrieved("plan.md")
                .answers("Friday."));

        assertThat(report.findings())
                .containsExactly(
                        "The answer names none of the sources that were retrieved.",
                        "mock/a failed with MODEL_OVERLOADED.",
                        "search_notes was asked for with the same input 3 times.");
    }

    @Test
    void aLiveRunHasAReportToo() {
        DebugReport report =
                report(new SampleRun("Go.").ran("bash", "{}", "hi", false).facts());

        assertThat(report.stopReason()).isNull();
        assertThat(report.toMarkdown()).contains("stopReason: \"running\"");
    }

    @Test
    void textCannotLeaveItsFenceItsCellOrTheFrontMatter() {
        String text = "x\n---\n```\n# Heading\n| <img src=x> ![a](b)";
        String markdown = report(
                        new SampleRun(text).ran("bash", "{}", text, false).answers("Fine."))
                .toMarkdown();

        JsonNode properties = UserFiles.yaml(markdown.substring(4, markdown.indexOf("\n---\n")));
        assertThat(properties.path("traceId").asText()).isEqualTo("abc123");
        assertThat(markdown)
                .contains("````text\n" + text + "\n````\n")
                .contains("| x --- \\`\\`\\` \\# Heading \\| \\<img src\\=x\\> \\!\\[a\\](b) |");
    }

    @ParameterizedTest
    @CsvSource({
        "read_file, read_file",
        "_x_ *y*, \\_x\\_ \\*y\\*",
        "[[note]] #tag, \\[\\[note\\]\\] \\#tag",
        "http://a.example, http\\://a.example",
        "1. item, 1\\. item",
        "- item, \\- item"
    })
    void markupIsEscaped(String text, String escaped) {
        assertThat(Markdown.text(text)).isEqualTo(escaped);
    }

    private static DebugReport report(RunFacts run) {
        return DebugReport.of("ses_1", run, Optional.of("http://127.0.0.1:16686/trace/"));
    }
}
