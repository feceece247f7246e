package dev.bridle.tool.builtin;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.config.ToolSettings;
import dev.bridle.schema.Parameters;
import dev.bridle.schema.ToolSpec;
import dev.bridle.telemetry.Secrets;
import dev.bridle.tool.Timeouts;
import dev.bridle.tool.Tool;
import dev.bridle.tool.ToolContext;
import dev.bridle.tool.ToolResult;
import dev.bridle.tool.internal.Abridged;
import dev.bridle.tool.internal.command.Jobs;
import dev.bridle.tool.sandbox.Sandbox;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

@Singleton
public final class BashTool implements Tool, Abridged {
    private static final String DESCRIPTION =
            "Run a shell command and give its output. Each call is a new shell, and leaves nothing running";

    private final ToolSpec spec = ToolSpec.of(
            "bash",
            DESCRIPTION + " unless background is set.",
            parameters()
                    .optional("background", Parameters.bool("Leave it running, as for a dev server. Do not add &")));

    private final Sandbox sandbox;
    private final Jobs jobs;
    private final Duration longest;

    @Inject
    public BashTool(Sandbox sandbox, Jobs jobs, ToolSettings settings) {
        this.sandbox = sandbox;
        this.jobs = jobs;
        this.longest = settings.timeout();
    }

    /** For use without {@code bash_output}. Nothing can stop its background commands, so they end when a call would. */
    public BashTool(Sandbox sandbox, Secrets secrets, Timeouts timeouts, ToolSettings settings) {
        this(sandbox, new Jobs(sandbox, secrets, timeouts, settings.timeout()), settings);
    }

    @Override
    public Optional<ToolSpec> briefSpec() {
        return Optional.of(ToolSpec.of("bash", DESCRIPTION + ".", parameters()));
    }

    @Override
    public ToolSpec spec() {
        return spec;
    }

    @Override
    public Optional<String> refusal() {
        return sandbox.refusal();
    }

    @Override
    public Uni<ToolResult> call(JsonNode input, ToolContext context) {
        String line = input.path("command").asText();
        if (input.path("background").asBoolean()) {
            return jobs.runInBackground(line, traceContext(context), context);
        }
        // Just ahead of the executor's own timeout, which would lose the output so far.
        double millis = Math.min(input.path("timeout").asDouble(Double.MAX_VALUE) * 1000, longest.toMillis() - 100.0);
        return jobs.run(line, traceContext(context), context, Duration.ofMillis(Math.max(1, Math.round(millis))));
    }

    private static Parameters parameters() {
        return Parameters.create()
                .required("command", Parameters.string("The command line"))
                .optional("timeout", Parameters.number("Seconds, such as 120").put("exclusiveMinimum", 0));
    }

    /** {@code TRACEPARENT}, by which an instrumented program joins the run's trace. */
    private static Map<String, String> traceContext(ToolContext context) {
        Map<String, String> variables = new HashMap<>();
        W3CTraceContextPropagator.getInstance()
                .inject(
                        context.parent().context(),
                        variables,
                        (carrier, name, value) -> variables.put(name.toUpperCase(Locale.ROOT), value));
        return variables;
    }
}
