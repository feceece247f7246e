package dev.bridle.eval.runbook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunbooksTest {
    private static final String OWN = """
            id: tool-errors
            alertName: ours
            severity: P1
            firstChecks:
              - {question: Which tools failed, fact: failedTools}
            mitigation:
              - {action: Deny them., how: ["bridle.permissions.deny={{failedTools}}"]}
            rootCauseFields: [fix]
            regressionCaseTemplate:
              expected: {stopReason: final_answer, requiredSources: ["{{good.sources}}"]}
            """;

    @TempDir
    Path folder;

    @Test
    void aUsersRunbookSavedOnWindowsReplacesTheShippedOne() throws IOException {
        Runbooks runbooks = read("\uFEFF" + OWN.replace("\n", "\r\n").replace("P1", "p1"));

        assertThat(runbooks.all()).hasSize(4);
        assertThat(runbooks.get("tool-errors")).isSameAs(runbooks.get("ours"));
        assertThatThrownBy(() -> runbooks.get("other")).hasMessageContaining("runaway-cost");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            P1                 | P3                 | severity
            alertName: ours    | alert: ours        | alert
            fact: failedTools  | fact: failed       | failed
            {{failedTools}}    | {{failedTool}}     | not one of the facts
            {{good.sources}}   | {{god.sources}}    | not one of the facts
            stopReason         | stopReasn          | regressionCaseTemplate
            [fix]              | []                 | rootCauseFields
            """)
    void aMistakeIsRefusedAtTheStartWithItsFile(String right, String wrong, String cause) {
        assertThatThrownBy(() -> read(OWN.replace(right, wrong)))
                .hasMessageContainingAll("bridle.runbooks.dir", "own.yaml", cause);
    }

    @Test
    void twoFilesCannotShareAnId() throws IOException {
        Files.writeString(folder.resolve("copy.yml"), OWN);

        assertThatThrownBy(() -> read(OWN)).hasMessageContainingAll("same id", "copy.yml");
    }

    private Runbooks read(String yaml) throws IOException {
        Files.writeString(folder.resolve("own.yaml"), yaml);
        return new Runbooks(() -> Optional.of(folder.toString()));
    }
}
