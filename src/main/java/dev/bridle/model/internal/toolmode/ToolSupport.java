package dev.bridle.model.internal.toolmode;

import dev.bridle.model.ModelEvent;
import dev.bridle.model.internal.toolmode.ServerProbe.Abilities;
import dev.bridle.model.internal.toolmode.ServerProbe.Level;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Context;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import org.jboss.logging.Logger;

/**
 * What one server has said about which of its models take tools. Most refuse a request that offers tools to a model
 * without them. llama.cpp drops them in silence, so it has to be asked. Ollama is asked too, for the model's template.
 */
public final class ToolSupport {
    private static final Logger LOG = Logger.getLogger(ToolSupport.class);

    /** Ollama; llama.cpp without templates; vLLM without a parser; OpenRouter; Groq; Gemini. */
    private static final Pattern REFUSAL = Pattern.compile("does not support tools|tools param requires --jinja"
            + "|requires --enable-auto-tool-choice|No endpoints found that support tool use"
            + "|`tool calling` is not supported|Function calling is not enabled");

    /** A server may be started again with another model under the same name. */
    private static final Duration LIFETIME = Duration.ofMinutes(5);

    private static final int MAX_MODELS = 1_000;

    private record Answer(CompletableFuture<Abilities> abilities, Instant expires) {}

    private final ServerProbe probe;
    private final InstantSource clock;
    private final Map<String, Answer> answers = new ConcurrentHashMap<>();
    private final Map<String, Boolean> logged = new ConcurrentHashMap<>();

    public ToolSupport(ServerProbe probe, InstantSource clock) {
        this.probe = probe;
        this.clock = clock;
    }

    /** Full unless the server says otherwise. */
    Uni<Level> level(String model) {
        return abilitiesOf(model).map(Abilities::level);
    }

    /** The context that llama.cpp was started with. Of any other server, the largest number. */
    public Uni<Integer> windowTokens(String model) {
        return probe.kind() == ServerProbe.Kind.LLAMA_CPP
                ? abilitiesOf(model).map(Abilities::windowTokens)
                : Uni.createFrom().item(Integer.MAX_VALUE);
    }

    /** Callers that come together share one question. */
    private Uni<Abilities> abilitiesOf(String model) {
        return Uni.createFrom().deferred(() -> {
            Answer answer = answers.get(model);
            if (answer == null || answer.expires.isBefore(clock.instant())) {
                answer = renew(model);
            }
            if (answer.abilities.isDone()) {
                return Uni.createFrom().item(answer.abilities.join());
            }
            Context caller = probe.transport().vertx().getOrCreateContext();
            // A copy, so that a caller who cancels does not cancel the question for the others.
            return Uni.createFrom()
                    .completionStage(answer.abilities.copy())
                    .emitOn(task -> caller.runOnContext(nothing -> task.run()));
        });
    }

    /** Whether the event is the server's refusal of tools, which is then remembered. */
    boolean refusesTools(String model, ModelEvent event) {
        boolean refuses = event instanceof ModelEvent.Failed failed
                && failed.reply().error() != null
                && REFUSAL.matcher(failed.reply().error().message()).find();
        if (refuses) {
            answers.put(
                    model,
                    new Answer(
                            CompletableFuture.completedFuture(new Abilities(Level.NONE)),
                            clock.instant().plus(LIFETIME)));
            log(model);
        }
        return refuses;
    }

    private synchronized Answer renew(String model) {
        Answer known = answers.get(model);
        if (known != null && !known.expires.isBefore(clock.instant())) {
            return known;
        }
        if (answers.size() >= MAX_MODELS) {
            answers.clear();
            logged.clear();
        }
        Answer answer = new Answer(new CompletableFuture<>(), clock.instant().plus(LIFETIME));
        answers.put(model, answer);
        if (probe.kind() == ServerProbe.Kind.NONE) {
            answer.abilities.complete(new Abilities(Level.FULL));
            return answer;
        }
        probe.transport()
                .vertx()
                .runOnContext(nothing -> probe.ask(model).onComplete(outcome -> {
                    // A server that is down, or still loading its model, is asked again next time.
                    if (outcome.failed() && !(outcome.cause() instanceof TimeoutException)) {
                        answers.remove(model, answer);
                    }
                    Abilities found = outcome.failed() ? new Abilities(Level.FULL) : outcome.result();
                    if (found.level() == Level.NONE) {
                        log(model);
                    }
                    answer.abilities.complete(found);
                }));
        return answer;
    }

    private void log(String model) {
        if (logged.putIfAbsent(model, true) == null) {
            LOG.infof(
                    "The server says that %s/%s takes no tools, so its tool-mode is constrained: the tools go into the"
                            + " prompt, and each reply is held to a JSON Schema.",
                    probe.endpoint().name(), model);
        }
    }
}
