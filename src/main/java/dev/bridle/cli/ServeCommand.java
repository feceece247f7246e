package dev.bridle.cli;

import dev.bridle.cli.boot.ServerStart;
import dev.bridle.session.Node;
import io.quarkus.runtime.Quarkus;
import java.util.concurrent.Callable;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.health.Readiness;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(name = "serve", description = "Serve the web page, the routes and the WebSocket.")
final class ServeCommand implements Callable<Integer> {
    private final ServerStart start;
    private final Node node;
    private final Config config;

    ServeCommand(@Readiness ServerStart start, Node node, Config config) {
        this.node = node;
        this.start = start;
        this.config = config;
    }

    @Override
    public Integer call() {
        node.startServer();
        System.out.println("Bridle " + BridleCommand.VERSION + " is ready at " + address());
        start.markReady();
        Quarkus.waitForExit();
        return ExitCode.OK;
    }

    private String address() {
        String host = config.getValue("quarkus.http.host", String.class);
        boolean tlsOnly = "disabled"
                .equalsIgnoreCase(
                        config.getConfigValue("quarkus.http.insecure-requests").getValue());
        return (tlsOnly ? "https://" : "http://")
                + (host.contains(":") ? "[" + host + "]" : host)
                + ":"
                + config.getValue(tlsOnly ? "quarkus.http.ssl-port" : "quarkus.http.port", String.class);
    }
}
