package dev.bridle.context;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CitationsTest {
    private static final List<String> SOURCES =
            List.of("ops/rollback.md", "a/index.md", "b/index.md", "目标.md", "ops/rollback.md");

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            Two approvals (ops/rollback.md).;   ops/rollback.md
            See ./ops/rollback.md#steps;        ops/rollback.md
            As Rollback.md says.;               ops/rollback.md
            As [[rollback|the note]] says.;     ops/rollback.md
            见目标.md中的说明;                     目标.md
            See b/index.md.;                    b/index.md
            See index.md.;                      ''
            See old/rollback.md;                ''
            See no-rollback.md or rollback.mdx; ''
            A rollback needs two approvals.;    ''
            """)
    void anAnswerCitesTheFilesThatItNames(String answer, String cited) {
        assertThat(String.join(",", Citations.in(answer, SOURCES))).isEqualTo(cited);
    }
}
