package dev.bridle.eval.bench;

import static dev.bridle.eval.bench.Fixtures.answer;
import static dev.bridle.eval.bench.Fixtures.ending;
import static dev.bridle.eval.bench.Fixtures.json;
import static dev.bridle.eval.bench.Fixtures.working;
import static dev.bridle.eval.bench.Fixtures.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bridle.agent.Event;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebArenaTest {
    @TempDir
    Path data;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'exact_match': 'Blue Mug'}                 | blue mug        | RIGHT
            {'exact_match': 'Blue Mug'}                 | the blue mug    | WRONG
            {'must_include': ['mug', '6']}              | 16 Mugs         | RIGHT
            {'must_include': ['6']}                     | There are 6.    | RIGHT
            {'must_include': ['6']}                     | 16, 6.5 or 6,000 | WRONG
            {'fuzzy_match': 'N/A'}                      | n/a             | RIGHT
            {'fuzzy_match': 'N/A'}                      | 4               | WRONG
            {'must_include': ['a'], 'fuzzy_match': ['b']} | c             | UNSCORED
            """)
    void judgesText(String references, String text, Verdict verdict) {
        Task task = task("'eval_types': ['string_match'], 'reference_answers': " + references);

        assertThat(task.judge(answer("'text': '" + text + "'"))).isEqualTo(verdict);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            https://shop.test/cart/2?sort=new+first&x=%, RIGHT
            http://shop.test/bag?sort=old#top,           RIGHT
            http://shop.test/cart,                       WRONG
            http://shop.test/home?sort=old,              WRONG
            """)
    void judgesAddresses(String address, Verdict verdict) {
        Task task = task("'eval_types': ['url_match'], 'reference_url': "
                + "'__SHOPPING__/cart?sort=new%20first |OR| __SHOPPING__/bag?sort=old'");

        assertThat(task.judge(answer("'url': '" + address + "'"))).isEqualTo(verdict);
    }

    @Test
    void theBrowsersOwnAddressBeatsWhatTheAgentClaims() {
        Answer answer = task("'eval_types': ['program_html']").attempt(working((workspace, prompt) -> {
            assertThat(prompt.text()).contains("http://shop.test/start", "Find the mug");
            return List.of(
                    new Event.ToolResult("c", "browser__go", "- Page URL: http://shop.test/a", null, false, null, null),
                    ending("FINAL URL: http://shop.test/b\nFINAL ANSWER: mug"));
        }));

        assertThat(answer).extracting(Answer::url, Answer::text).containsExactly("http://shop.test/a", "mug");
    }

    @Test
    void aSiteWithNoAddressIsNamed() {
        Task task = task("'eval_types': ['url_match'], 'reference_url': '__SHOPPING_ADMIN__/orders'");

        assertThatThrownBy(task::checkReady).hasMessageContaining("--site SHOPPING_ADMIN=");
    }

    private Task task(String eval) {
        Path file = write(
                data.resolve("test.raw.json"),
                json("[{'task_id': 0, 'sites': ['shopping'], "
                        + "'intent': 'Find the mug', 'start_url': '__SHOPPING__/start', 'eval': {" + eval + "}}]"));
        return new WebArena(Map.of("shopping", "http://shop.test/"))
                .read(file)
                .tasks()
                .get(0);
    }
}
