package dev.bridle.cli;

import dev.bridle.model.Capabilities;
import dev.bridle.model.ModelAdapter;
import dev.bridle.model.ModelRequest;
import dev.bridle.model.Models;
import dev.bridle.schema.Failure;
import dev.bridle.schema.Json;
import dev.bridle.schema.Message;
import dev.bridle.schema.Reply;
import dev.bridle.schema.ToolSpec;
import dev.bridle.telemetry.Secrets;
import dev.bridle.telemetry.SpanParent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "models", description = "List the configured chains of models and, with --check, try each model.")
final class ModelsCommand implements Callable<Integer> {
    /** Enough for a short answer. A model that spends it on reasoning has answered too. */
    private static final int TRIAL_TOKENS = 32;

    record Trial(boolean ok, long millis, @Nullable Failure error) {}

    record Member(
            String model,
            Capabilities capabilities,
            @Nullable Trial trial) {}

    record Listed(String alias, List<Member> models) {}

    private final Models models;
    private final Secrets secrets;

    /** A model that stands in several chains is tried once. */
    private final Map<String, Trial> trials = new HashMap<>();

    @Parameters(paramLabel = "NAME", description = "An alias or provider/model. Default: every alias.")
    List<String> names = new ArrayList<>();

    @Option(names = "--check", description = "Send each model one short request that offers a tool, with no retry.")
    boolean check;

    @Option(names = "--json", description = "Print one JSON object a chain.")
    boolean json;

    ModelsCommand(Models models, Secrets secrets) {
        this.models = models;
        this.secrets = secrets;
    }

    @Override
    public Integer call() {
        // A wrong name is refused before any model is tried.
        names.forEach(models::resolve);
        for (String alias : names.isEmpty() ? models.aliases() : names) {
            Listed chain = new Listed(
                    alias, models.membersOf(alias).stream().map(this::member).toList());
            System.out.println(secrets.mask(json ? Json.write(chain) : describe(chain)));
        }
        if (models.isDemo() && names.isEmpty()) {
            System.err.println("The default is a scripted demo. Set bridle.models.default, or a vendor's API key.");
        }
        return trials.values().stream().allMatch(Trial::ok) ? 0 : 1;
    }

    private Member member(ModelAdapter model) {
        Trial trial = check ? trials.computeIfAbsent(model.name(), untried -> tryOut(model)) : null;
        return new Member(model.name(), model.capabilities(), trial);
    }

    private static Trial tryOut(ModelAdapter model) {
        List<Message> question = List.of(Message.user("Reply with the word OK."));
        // A run offers tools, and some models fail only then.
        ToolSpec tool = ToolSpec.of("get_time", "Gives the time of day.", "{\"type\":\"object\",\"properties\":{}}");
        long start = System.nanoTime();
        Reply reply = model.complete(
                        new ModelRequest(null, question, List.of(tool), null, TRIAL_TOKENS, SpanParent.none()))
                .await()
                .indefinitely();
        return new Trial(reply.error() == null, (System.nanoTime() - start) / 1_000_000, reply.error());
    }

    private static String describe(Listed chain) {
        int width = chain.models().stream()
                .mapToInt(member -> member.model().length())
                .max()
                .orElseThrow();
        return chain.models().stream()
                .map(member -> ("  %-" + width + "s  %s").formatted(member.model(), describe(member)))
                .collect(Collectors.joining("\n", chain.alias() + "\n", ""));
    }

    private static String describe(Member member) {
        Trial trial = member.trial();
        if (trial == null) {
            Capabilities can = member.capabilities();
            return can.windowTokens() + " tokens"
                    + (can.streaming() ? "" : ", no streaming")
                    + (can.nativeTools() ? "" : ", tools through text")
                    + (can.images() ? "" : ", no images");
        }
        Failure error = trial.error();
        // A provider's words must not steer the terminal.
        return error == null
                ? "ok in " + trial.millis() + " ms"
                : error.code() + ": " + error.message().replaceAll("[\\p{Cc}\\s]+", " ");
    }
}
