package dev.bridle.cli;

import static dev.bridle.cli.Pty.CTRL_C;
import static dev.bridle.cli.Pty.CTRL_D;
import static dev.bridle.testing.FakeProvider.call;
import static dev.bridle.testing.FakeProvider.say;
import static dev.bridle.testing.FakeProvider.sayAndWait;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bridle.testing.BridleProcess;
import dev.bridle.testing.FakeProvider;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ChatIT {
    @AutoClose
    private final FakeProvider provider = new FakeProvider();

    @AutoClose
    private final BridleProcess bridle = new BridleProcess().with(provider).unset("bridle.workspace");

    @Test
    void aConversationStreamsAsksCancelsAndResumes() throws IOException {
        CompletableFuture<Void> gate = new CompletableFuture<>();
        String model = provider.model(
                sayAndWait("First half, ", gate, "second half.\033]0;owned\007\033[2J"),
                say("Steered."),
                call("bash", Map.of("command", "seq 101 109")),
                call("bash", Map.of("command", "seq 101 109")),
                call("write_file", Map.of("path", "no.txt", "content", "hidden\033[8m")),
                call("write_file", Map.of("path", "yes.txt", "content", "kept")),
                say("All done."),
                sayAndWait("Endless", new CompletableFuture<>(), ""),
                say("I remember."));

        Pty chat = new Pty(bridle, "chat", "--model", model).expect("> ");
        chat.type("pasted one\npasted two\n").expect("First half, ");
        chat.type("be brief\n").expect("Queued");
        gate.complete(null);
        chat.expect("second half.", "Steered.", "30 tokens", "> ");

        chat.type("work\n").expect("$ seq 101 109", "[a]lways");
        chat.type("maybe\n").expect("Allow?");
        chat.type("a\n").expect("● bash seq 101 109", "│ 105", "4 more lines", "● bash seq 101 109");
        chat.expect("? write_file no.txt", "+ hidden\\u001b[8m", "Allow?");
        chat.type("n not that file\n").expect("? write_file yes.txt", "Allow?");
        chat.type("Y\n").expect("All done.", "> ");

        chat.type("go on\n").expect("Endless");
        chat.type(CTRL_C).expect("Cancelled.", "> ");
        chat.type(CTRL_D).expect("chat --resume ");

        assertThat(chat.exitCode()).isZero();
        assertThat(chat.screen()).doesNotContain("\033", "\007", "│ 106").containsOnlyOnce("First half");
        assertThat(bridle.home().resolve("yes.txt")).hasContent("kept");
        assertThat(bridle.home().resolve("no.txt")).doesNotExist();

        Pty resumed = new Pty(bridle, "chat", "--continue").expect("> work", "All done.", "Cancelled.", "> ");
        resumed.type("still there?\n").expect("I remember.", "> ");
        resumed.type(CTRL_C).expect("Ctrl-C again").type(CTRL_C);

        assertThat(resumed.exitCode()).isZero();
        assertThat(provider.requests(model).get(8).toString())
                .contains("pasted one\\npasted two", "be brief", "not that file", "Endless");
    }

    @Test
    void itAttachesToAServerWithATokenAndOutlastsItsRestart() throws IOException {
        String token = "ada-5b1f09c7e2d34a86";
        bridle.set("bridle.auth.tokens.ada", token).start();
        String model = provider.model(call("write_file", Map.of("path", "a.txt", "content", "a")), say("Written."));

        Pty chat = new Pty(bridle.env("BRIDLE_TOKEN", token), "chat", "--server", bridle.url(), "--model", model);
        chat.expect("> ").type("write\n").expect("Allow?");
        bridle.restart();
        chat.expect("The connection broke", "Allow?");
        chat.type("y\n").expect("Written.", "> ");
        chat.type("/sessions\n").expect("write", "> ").type("/exit\n");

        assertThat(chat.exitCode()).isZero();
        assertThat(bridle.home().resolve("workspace/ada/a.txt")).hasContent("a");
    }
}
