package dev.bridle.cli;

import dev.bridle.cli.terminal.LocalHost;
import dev.bridle.cli.terminal.RemoteHost;
import dev.bridle.cli.terminal.SessionHost;
import dev.bridle.schema.Rejected;
import io.vertx.core.Vertx;
import jakarta.inject.Provider;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options with which {@code chat} and {@code run} choose their session. */
final class SessionOptions {

    @Option(
            names = {"-m", "--model"},
            paramLabel = "MODEL",
            description = "An alias, or provider/model.")
    @Nullable
    String model;

    @Option(
            names = {"-a", "--agent"},
            paramLabel = "NAME",
            description = "A configured agent.")
    @Nullable
    String agent;

    @Option(
            names = "--max-turns",
            paramLabel = "N",
            description = "Fewer model calls in a run than the settings allow.")
    @Nullable
    Integer maxTurns;

    @Option(
            names = {"-r", "--resume"},
            paramLabel = "ID",
            description = "Go on with this session.")
    @Nullable
    String resumeId;

    @Option(
            names = {"-c", "--continue"},
            description = "Go on with the newest session of this folder, or of the server.")
    boolean resumeNewest;

    @Option(
            names = "--server",
            paramLabel = "URL",
            description = "Work in a running server, with its settings and workspace.")
    @Nullable
    String server;

    @Option(
            names = "--token",
            paramLabel = "TOKEN",
            description = "The server's token. Prefer BRIDLE_TOKEN, which other users cannot see.")
    @Nullable
    String token;

    SessionHost host(Provider<LocalHost> local, Vertx vertx) {
        if (server != null) {
            return new RemoteHost(vertx, server, token == null ? System.getenv("BRIDLE_TOKEN") : token);
        }
        if (token != null) {
            throw Rejected.badInput("--token goes with --server");
        }
        return local.get();
    }

    /** Gives the id of the session, new or resumed. */
    String open(SessionHost host) {
        if (resumeId == null && !resumeNewest) {
            return host.create(agent, model, maxTurns);
        }
        if (resumeId != null && resumeNewest) {
            throw Rejected.badInput("give --resume or --continue, not both");
        }
        if (agent != null || model != null || maxTurns != null) {
            throw Rejected.badInput("a resumed session keeps its --agent, --model and --max-turns");
        }
        String id = resumeId != null
                ? resumeId
                : host.recent().stream()
                        .findFirst()
                        .orElseThrow(() -> Rejected.badInput("there is no session to continue"))
                        .id();
        host.resume(id);
        return id;
    }

    String resumeCommand(String sessionId) {
        return "bridle chat --resume " + sessionId + (server == null ? "" : " --server " + server);
    }
}
