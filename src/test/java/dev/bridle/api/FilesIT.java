package dev.bridle.api;

import static dev.bridle.testing.FakeProvider.call;
import static dev.bridle.testing.FakeProvider.say;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.testing.ApiClient;
import dev.bridle.testing.BridleProcess;
import dev.bridle.testing.FakeProvider;
import dev.bridle.testing.SessionSocket;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class FilesIT {
    @AutoClose
    private static final FakeProvider provider = new FakeProvider();

    @AutoClose
    private static final BridleProcess bridle = new BridleProcess()
            .with(provider)
            .set("bridle.permissions.allow", "bash")
            .set("bridle.permissions.deny", "read_file(hidden*)")
            .set("bridle.agents.apart.workspace", "session")
            .set("bridle.agents.apart.subagents", "helper")
            .set("bridle.agents.helper.model", "mock/helper");

    private static ApiClient api;

    @BeforeAll
    static void start() {
        api = bridle.start().client();
    }

    private static FakeProvider.Turn bash(String command) {
        return call("bash", Map.of("command", command));
    }

    private static String session(String model) {
        return api.post("/v1/sessions", Map.of("agent", "apart", "model", model))
                .expect(201)
                .path("id")
                .asText();
    }

    private static JsonNode run(String session, Object... blocks) {
        return api.post(
                        "/v1/runs",
                        Map.of("sessionId", session, "text", blocks.length == 0 ? "Go." : "", "blocks", blocks))
                .expect(200);
    }

    private static String route(JsonNode run, String rest) {
        return "/v1/runs/" + run.path("id").asText() + "/" + rest;
    }

    private static String file(String session, String path) {
        return "/v1/sessions/" + session + "/files/" + path;
    }

    private static Map<String, String> attachment(String name, String text) {
        return Map.of(
                "type",
                "file",
                "name",
                name,
                "data",
                Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8)));
    }

    @Test
    void filesOfAnySizeAndTypeGoInAndOut() {
        String id = session(provider.model());
        String large = "[{\"".repeat(6 << 20);
        for (String type : List.of("application/json", "application/x-www-form-urlencoded", "multipart/form-data")) {
            for (String content : type.endsWith("json") ? List.of("", large) : List.of("a=%zz")) {
                api.withHeader("Content-Type", type)
                        .send("PUT", file(id, "d/a+b;%25%20c.html"), content)
                        .expect(200);
                ApiClient.Response back = api.get(file(id, "d/a+b;%25%20c.html"));
                assertThat(back.text().equals(content)).as(type).isTrue();
                assertThat(back.headers().firstValue("Content-Type")).contains("application/octet-stream");
            }
        }
        assertThat(api.get("/v1/sessions/" + id + "/files?path=d").expect(200).findValuesAsText("path"))
                .containsExactly("d/a+b;% c.html");
        api.send("DELETE", file(id, "d"), null).expect(409);
        api.send("DELETE", file(id, "d/a+b;%25%20c.html"), null).expect(204);
        api.get(file(id, "d/a+b;%25%20c.html")).expect(404);
        api.send("PUT", file(id, "..%2Fout"), "x").expect(400);
        api.send("PUT", file(id, "hidden"), "x").expect(200);
        api.get(file(id, "hidden")).expect(403);
    }

    @Test
    void anAttachmentIsSavedOnceAndSurvivesAnExport() {
        String model = provider.model(say("One."), say("Two."));
        String id = session(model);
        String large = "row\n".repeat(100_000);
        run(id, attachment("C:\\x\\a.csv", large));
        run(id, attachment("a.csv", large), attachment("a.csv", "other"), attachment("..", ""));

        assertThat(api.get("/v1/sessions/" + id + "/files?path=attachments")
                        .expect(200)
                        .findValuesAsText("path"))
                .containsExactly("attachments/_.", "attachments/a-2.csv", "attachments/a.csv");
        assertThat(api.get(file(id, "attachments/a.csv")).text().equals(large)).isTrue();
        assertThat(provider.requests(model).get(1).toString())
                .contains("attachments/a-2.csv")
                .hasSizeLessThan(20_000);
        api.post(
                        "/v1/sessions/import",
                        api.get("/v1/sessions/" + id + "/export").text())
                .expect(201);
        assertThat(api.post(
                                "/v1/runs",
                                Map.of(
                                        "text",
                                        "x",
                                        "blocks",
                                        List.of(Map.of("type", "file", "name", "a", "data", "!"))))
                        .expect(400)
                        .path("message")
                        .asText())
                .contains("Base64");
    }

    @Test
    void anEditThatFitsIsAskedWithItsDiffAndOneThatDoesNotIsAnErrorThatReplays() {
        SessionSocket socket = api.open(provider.model(
                call("edit_file", Map.of("path", "poem.txt", "oldText", "three", "newText", "3")),
                call("edit_file", Map.of("path", "poem.txt", "oldText", "two", "newText", "2")),
                say("Done.")));
        api.send("PUT", file(socket.id(), "poem.txt"), "one\ntwo\n").expect(200);
        socket.prompt("Edit.");
        JsonNode ask = socket.next("permission_decision");
        assertThat(socket.all("tool_result").get(0).path("content").asText()).startsWith("oldText was not found");
        assertThat(ask.path("diff").asText()).endsWith(" one\n-two\n+2\n");

        socket.send(Map.of("type", "approve", "callId", ask.path("callId").asText(), "decision", "allow"));
        String run = "/v1/runs/" + socket.next("run_end").path("runId").asText();
        assertThat(api.get(run + "/changes").expect(200).at("/changes/0/diff")).isEqualTo(ask.path("diff"));
        BridleProcess.Result replay = bridle.run(
                "replay",
                bridle.write("run.json", api.get(run + "/recording").text()).toString());
        assertThat(replay.exitCode()).as(replay.out() + replay.err()).isZero();
    }

    @Test
    void anUndoTakesInSubagentsTellsTheModelOnceAndLeavesForksTheirPast() {
        provider.script("helper", bash("echo child >> a; echo b > b"), say("Helped."));
        String model = provider.model(
                bash("echo parent >> a"),
                call("delegate", Map.of("agent", "helper", "task", "Help.")),
                say("Done."),
                say("Noted."));
        String id = session(model);
        api.send("PUT", file(id, "a"), "mine\n").expect(200);
        JsonNode run = run(id);
        assertThat(api.get(route(run, "changes")).expect(200).findValuesAsText("change"))
                .containsExactly("modified", "added");

        api.post(route(run, "undo"), Map.of()).expect(200);
        assertThat(api.post(route(run, "undo"), null).expect(200).path("undone").asBoolean())
                .isTrue();
        assertThat(api.get(file(id, "a")).text()).isEqualTo("mine\n");
        api.send("PUT", file(id, "later"), "x").expect(200);
        run(id);
        assertThat(provider.requests(model).get(3).toString()).containsOnlyOnce("The user undid");

        String fork = api.post("/v1/sessions/" + id + "/fork", Map.of("atSeq", run.path("endSeq")))
                .expect(201)
                .path("id")
                .asText();
        api.send("DELETE", "/v1/sessions/" + id, null).expect(204);
        assertThat(api.get(file(fork, "a")).text()).isEqualTo("mine\nparent\nchild\n");
        api.get(file(fork, "later")).expect(404);
        assertThat(bridle.home().resolve("data/files/sessions"))
                .isDirectoryContaining("glob:**" + fork)
                .isDirectoryNotContaining("glob:**" + id);
    }

    @Test
    void anUndoThatACrashCutShortAfterItsNoticeDoesNotTellTheModelAgain() throws IOException {
        String id = session(provider.model(bash("echo 1 >> a"), say("Done."), bash("echo 2 >> a"), say("Done.")));
        JsonNode first = run(id);
        JsonNode second = api.post("/v1/runs", Map.of("sessionId", id, "text", "Mend " + first.path("id")))
                .expect(200);
        api.post(route(second, "undo"), null).expect(200);
        Path mark = Path.of(second.path("id").asText(), "undone");
        try (Stream<Path> files = Files.walk(bridle.home().resolve("data/files"))) {
            Files.delete(files.filter(file -> file.endsWith(mark)).findFirst().orElseThrow());
        }

        api.post(route(second, "undo"), null).expect(200);
        api.post(route(first, "undo"), null).expect(200);

        assertThat(api.get("/v1/sessions/" + id + "/events").expect(200).findValuesAsText("topic"))
                .filteredOn("undo"::equals)
                .hasSize(2);
    }

    @Test
    void aCancelledCommandsChangesAreRecorded() {
        SessionSocket socket = api.openWith(
                Map.of("agent", "apart", "model", provider.model(bash("touch made; echo ready; sleep 60"))));
        socket.prompt("Go.");
        socket.next("tool_output");
        socket.send(Map.of("type", "cancel"));
        JsonNode changes = api.get(
                        "/v1/runs/" + socket.next("run_end").path("runId").asText() + "/changes")
                .expect(200);
        assertThat(changes.findValuesAsText("path")).containsExactly("made");
        assertThat(changes.path("warnings")).isEmpty();
    }
}
