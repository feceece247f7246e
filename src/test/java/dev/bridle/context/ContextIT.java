package dev.bridle.context;

import static dev.bridle.testing.FakeProvider.call;
import static dev.bridle.testing.FakeProvider.say;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.testing.ApiClient;
import dev.bridle.testing.BridleProcess;
import dev.bridle.testing.FakeProvider;
import dev.bridle.testing.SessionSocket;
import dev.bridle.testing.SpanSink;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Agents, memory, notes and prompt versions in the packaged program. The agent is set up from the environment. */
class ContextIT {
    private static final FakeProvider PROVIDER = new FakeProvider();
    private static final SpanSink SPANS = new SpanSink();
    private static final BridleProcess BRIDLE = new BridleProcess();

    private final ApiClient admin = BRIDLE.client().withToken("admin-token-0123456789");
    private final ApiClient bob = BRIDLE.client().withToken("bob-token-0123456789");

    @BeforeAll
    static void start() {
        BRIDLE.write("../notes/ops/rollback.md", "# Rollback\n\nIt takes two approvals.\n");
        BRIDLE.with(PROVIDER)
                .with(SPANS)
                .set("bridle.auth.tokens.ada", "admin-token-0123456789")
                .set("bridle.auth.tokens.bob", "bob-token-0123456789")
                .set("bridle.auth.admins", "ada")
                .set("bridle.permissions.allow", "remember")
                .env("BRIDLE_NOTES_DIR", BRIDLE.workspace().resolveSibling("notes"))
                .env("BRIDLE_AGENTS_HELP_PROMPT_FILE", BRIDLE.write("../help.md", "Old wording."))
                .env("BRIDLE_AGENTS_HELP_CANDIDATE_TEXT", "New wording.")
                .env("BRIDLE_AGENTS_HELP_CANDIDATE_WEIGHT", 100)
                .env("BRIDLE_AGENTS_HELP_TOOLS", "search_notes")
                .env("BRIDLE_AGENTS_HELP_REQUIRE_SOURCES", true)
                .start();
    }

    @AfterAll
    static void stop() {
        BRIDLE.close();
        SPANS.close();
        PROVIDER.close();
    }

    @Test
    void aNoteReachesItsUsersLaterSessionsUntilItIsDeleted() {
        try (SessionSocket session =
                bob.open(PROVIDER.model(call("remember", Map.of("text", "Port 7443.")), say("Noted.")))) {
            session.ask("Remember the port.");
        }
        assertThat(firstRequest(bob)).contains("Port 7443.");
        assertThat(firstRequest(admin)).doesNotContain("Port 7443.");
        String id = bob.get("/v1/memory").expect(200).at("/notes/0/id").asText();
        assertThat(BRIDLE.run("memory", "list", "--user", "bob").out()).isEqualTo(id + "\tPort 7443.\n");

        assertThat(admin.send("DELETE", "/v1/memory/" + id, "").status()).isEqualTo(404);
        assertThat(bob.send("DELETE", "/v1/memory/" + id, "").status()).isEqualTo(204);

        assertThat(firstRequest(bob)).doesNotContain("Port 7443.");
    }

    @Test
    void aSearchLeavesItsPassagesVersionAndCitationsInTheLogAndTrace() {
        String model =
                PROVIDER.model(call("search_notes", Map.of("query", "approvals")), say("Two (ops/rollback.md)."));
        try (SessionSocket session = bob.openWith(Map.of("agent", "help", "model", model))) {
            JsonNode end = session.ask("How many?");
            JsonNode start = session.all("run_start").get(0);
            String version = admin.get("/v1/notes/versions")
                    .expect(200)
                    .at("/versions/0/id")
                    .asText();

            assertThat(PROVIDER.requests(model).get(0).toString())
                    .contains("New wording.")
                    .doesNotContain("read_file");
            assertThat(start.path("retrieverVersion").asText()).isEqualTo(version);
            assertThat(end.at("/citations/0").asText()).isEqualTo("ops/rollback.md");
            assertThat(SPANS.awaitSpan(span -> span.name().equals("retrieval")).attributes())
                    .containsEntry("bridle.retriever.version", version)
                    .containsEntry("bridle.retrieval.passages", List.of("ops/rollback.md#rollback"))
                    .doesNotContainKey("gen_ai.retrieval.query.text");
        }
    }

    @Test
    void anAgentThatRequiresSourcesRefusesWithoutThem() {
        try (SessionSocket session =
                bob.openWith(Map.of("agent", "help", "model", PROVIDER.model(say("Three, I guess."))))) {
            assertThat(session.ask("How many?").path("stopReason").asText()).isEqualTo("refusal");
        }
    }

    @Test
    void anAdminListsAndComparesPromptVersions() {
        JsonNode prompts = admin.get("/v1/prompts").expect(200).path("prompts");
        String old = idWithWeight(prompts, 0);
        String candidate = idWithWeight(prompts, 100);

        assertThat(admin.get("/v1/prompts/" + old).expect(200).path("text").asText())
                .isEqualTo("Old wording.");
        assertThat(admin.get("/v1/prompts/" + old + "/diff/" + candidate)
                        .expect(200)
                        .path("diff")
                        .asText())
                .isEqualTo("-Old wording.\n+New wording.");
        assertThat(BRIDLE.run("prompts", "diff", old, candidate).out()).endsWith("-Old wording.\n+New wording.\n");
        assertThat(bob.get("/v1/prompts").status()).isEqualTo(403);
    }

    private static String idWithWeight(JsonNode prompts, int weight) {
        return prompts.valueStream()
                .filter(prompt -> prompt.path("name").asText().equals("help")
                        && prompt.path("weight").asInt() == weight)
                .findFirst()
                .orElseThrow()
                .path("id")
                .asText();
    }

    private static String firstRequest(ApiClient user) {
        String model = PROVIDER.model(say("Hi."));
        try (SessionSocket session = user.open(model)) {
            session.ask("Hello.");
        }
        return PROVIDER.requests(model).get(0).toString();
    }
}
