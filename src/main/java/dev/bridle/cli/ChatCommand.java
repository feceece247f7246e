package dev.bridle.cli;

import dev.bridle.cli.terminal.Chat;
import dev.bridle.cli.terminal.Inbox;
import dev.bridle.cli.terminal.Keyboard;
import dev.bridle.cli.terminal.LocalHost;
import dev.bridle.cli.terminal.Screen;
import dev.bridle.cli.terminal.SessionHost;
import dev.bridle.cli.terminal.SessionLink;
import dev.bridle.cli.terminal.StandardStream;
import io.vertx.core.Vertx;
import jakarta.inject.Provider;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

@Command(name = "chat", description = "Talk with an agent that works in the current folder.")
final class ChatCommand implements Callable<Integer>, WorksInCurrentFolder {
    private final Provider<LocalHost> local;
    private final Vertx vertx;

    @Mixin
    SessionOptions options;

    ChatCommand(Provider<LocalHost> local, Vertx vertx) {
        this.local = local;
        this.vertx = vertx;
    }

    @Override
    public Integer call() {
        SessionHost host = options.host(local, vertx);
        String sessionId = options.open(host);
        Screen remarks = Screen.onStderr();
        remarks.note("Bridle " + BridleCommand.VERSION + ". /help lists the keys and commands.");
        try (Inbox inbox = new Inbox().withSignals()) {
            Keyboard keyboard = new Keyboard(System.in, StandardStream.IN.isTerminal());
            new Chat(new SessionLink(host, sessionId, inbox), inbox, keyboard, Screen.onStdout()).converse();
        } finally {
            remarks.note("To go on: " + options.resumeCommand(sessionId));
        }
        return ExitCode.OK;
    }
}
