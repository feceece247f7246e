package dev.bridle.page;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.microsoft.playwright.Locator;
import dev.bridle.schema.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A server with no model set up: the demo, and what needs no model. */
class DemoPageIT {
    @RegisterExtension
    static final PageRig rig = new PageRig((server, provider) -> server.unset("bridle.models.default"));

    @Test
    void aFirstVisitExplainsHowToAddAKeyAndTheDemoUsesRealTools() {
        Tab tab = rig.newTab().open("/");
        tab.sees("export OPENAI_API_KEY=");

        tab.button("Try the demo").click();
        tab.sees("scripted demo model");
        tab.button("Allow").click();
        tab.awaitRunsEnded(1);

        assertThat(tab.page.locator(".tool-head strong")).hasText(new String[] {"write_file", "read_file"});
        assertThat(rig.server.workspace().resolve("bridle-demo.md")).exists();
    }

    @Test
    void aThousandTurnsDrawOnlyTheNewestAndMoreOnScrollingUp() {
        Tab tab = rig.newTab().open("/#/chat/" + sessionOf(1_000));
        Locator questions = tab.page.locator(".bubble");

        assertThat(questions.last()).hasText("Question 1000");
        assertThat(tab.replies().last()).isInViewport();
        int drawn = questions.count();
        assertThat(drawn).isLessThan(100);
        Locator oldest = tab.page.getByText(questions.first().textContent());

        tab.page.locator(".log").evaluate("(log) => log.scrollTo(0, 0)");

        assertThat(questions).not().hasCount(drawn);
        assertThat(oldest).isInViewport();
        tab.button("Scroll to the end").click();
        assertThat(tab.replies().last()).isInViewport();
    }

    @Test
    void aLongReplyKeepsTheBlocksThatItHasDrawn() {
        Tab tab = rig.newTab().open("/");
        tab.composer().waitFor();

        Object keptAndDrawn = tab.page.evaluate("""
                () => {
                  let clock = 0;
                  performance.now = () => clock;
                  const reply = document.createElement("bridle-markdown");
                  const grow = (blocks) => {
                    clock++;
                    reply.content = { text: "A **block**.\\n\\n".repeat(blocks), growing: true };
                    return [...reply.children];
                  };
                  const [before, after] = [grow(500), grow(501)];
                  return [after.filter((block) => before.includes(block)).length, after.length];
                }""");

        assertThat(keptAndDrawn).isEqualTo(List.of(499, 501));
    }

    /** Imports a session that repeats the frame of one real run, since a thousand real ones would take too long. */
    private static String sessionOf(int turns) {
        var client = rig.server.client();
        var socket = client.openWith(Map.of());
        client.post("/v1/sessions/" + socket.id() + "/commands", Map.of("type", "prompt", "text", "Hi"));
        JsonNode start = socket.next("run_start");
        socket.next("permission_decision");
        ObjectNode export = (ObjectNode)
                client.get("/v1/sessions/" + socket.id() + "/export").expect(200);
        ArrayNode events = export.putArray("events");
        for (int turn = 1; turn <= turns; turn++) {
            var answer = List.of(Map.of("type", "text", "text", "Answer **" + turn + "**"));
            for (Object event : List.of(
                    start,
                    Map.of("type", "user_message", "id", "m" + turn, "text", "Question " + turn),
                    Map.of("type", "assistant_message", "content", answer, "stopReason", "end", "model", "a/b"),
                    Map.of("type", "run_end", "stopReason", "final_answer", "text", ""))) {
                events.add(Json.tree(event)
                        .<ObjectNode>deepCopy()
                        .put("seq", events.size() + 1)
                        .put("runId", "run_" + turn)
                        .put("time", start.path("time").asText()));
            }
        }
        return client.post("/v1/sessions/import", export).expect(201).path("id").asText();
    }
}
