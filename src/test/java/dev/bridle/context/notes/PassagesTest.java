package dev.bridle.context.notes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.bridle.schema.Document;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PassagesTest {
    @Test
    void splitsAtHeadingsAndNotInsideCodeOrFrontMatter() {
        List<Document> passages = Passages.of("ops.md", """
                ---
                tags: ops
                ---
                # Deploy
                ## Steps ##
                ```sh
                # not a heading
                ```
                #tag
                ## Steps
                Again.

                Roll back
                =========
                """);

        assertThat(passages)
                .extracting(Document::id, passage -> passage.metadata().get(Passages.HEADING), Document::content)
                .containsExactly(
                        tuple("ops.md", "", "---\ntags: ops\n---"),
                        tuple("ops.md#steps", "Deploy > Steps", "```sh\n# not a heading\n```\n#tag"),
                        tuple("ops.md#steps~2", "Deploy > Steps", "Again."),
                        tuple("ops.md#roll-back", "Roll back", ""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"A short paragraph.\n\n", "一句话。", "a😀"})
    void aLongSectionIsSplitAndLosesNothing(String piece) {
        String text = piece.repeat(2_000);

        List<Document> passages = Passages.of("long.txt", text);

        assertThat(passages).extracting(Document::id).doesNotHaveDuplicates();
        assertThat(passages).extracting(Document::content).allSatisfy(content -> {
            assertThat(content).hasSizeLessThanOrEqualTo(Passages.MAX_CHARS);
            assertThat(Character.isLowSurrogate(content.charAt(0))).isFalse();
        });
        assertThat(passages.stream().map(Document::content).collect(Collectors.joining()))
                .isEqualToIgnoringWhitespace(text);
    }
}
