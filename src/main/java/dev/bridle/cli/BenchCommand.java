package dev.bridle.cli;

import dev.bridle.context.AgentProfile;
import dev.bridle.eval.bench.ApiBank;
import dev.bridle.eval.bench.BenchRun;
import dev.bridle.eval.bench.Benchmark;
import dev.bridle.eval.bench.Bfcl;
import dev.bridle.eval.bench.Contestant;
import dev.bridle.eval.bench.Contestants;
import dev.bridle.eval.bench.Gaia;
import dev.bridle.eval.bench.Scoreboard;
import dev.bridle.eval.bench.SweBench;
import dev.bridle.eval.bench.TaskSet;
import dev.bridle.eval.bench.ToolBench;
import dev.bridle.eval.bench.Verdict;
import dev.bridle.eval.bench.WebArena;
import dev.bridle.schema.Json;
import dev.bridle.schema.Rejected;
import jakarta.inject.Provider;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "bench", description = "Run and score a public benchmark, from your own copy of its data.")
final class BenchCommand implements Callable<Integer> {
    private static final String NAMES = "bfcl, gaia, swe-bench, api-bank, toolbench or webarena";
    private static final int MAX_PARALLEL = 64;

    @Parameters(index = "0", paramLabel = "NAME", description = NAMES + ".")
    String name;

    @Parameters(index = "1", paramLabel = "DATA", description = "The benchmark's folder or task file.")
    Path data;

    @Option(names = "--score", paramLabel = "ANSWERS", description = "Run nothing: print {id, valid} for each answer.")
    @Nullable
    Path answers;

    @Option(
            names = "--out",
            paramLabel = "FILE",
            description = "Where answers are kept and resumed from. Default: NAME-answers.jsonl.")
    @Nullable
    Path out;

    @Option(names = "--only", paramLabel = "GROUP", split = ",", description = "Run these groups alone.")
    List<String> groups = new ArrayList<>();

    @Option(names = "--limit", paramLabel = "N", description = "Run the first N tasks of each group.")
    int limit = Integer.MAX_VALUE;

    @Option(names = "--parallel", paramLabel = "N", description = "Tasks at once. Default: 4.")
    int parallel = 4;

    @Option(names = "--agent", paramLabel = "NAME", description = "The agent to measure.")
    String agent = AgentProfile.DEFAULT;

    @Option(
            names = "--model",
            paramLabel = "MODEL",
            description = "An alias or provider/model, in place of the agent's.")
    @Nullable
    String model;

    @Option(names = "--temperature", paramLabel = "T", description = "For bfcl, api-bank and toolbench.")
    @Nullable
    Double temperature;

    @Option(names = "--max-output-tokens", paramLabel = "N", description = "For bfcl, api-bank and toolbench.")
    @Nullable
    Integer maxOutputTokens;

    @Option(names = "--checkouts", paramLabel = "DIR", description = "For swe-bench: holds a clone of each repository.")
    @Nullable
    Path checkouts;

    @Option(names = "--site", paramLabel = "NAME=ADDRESS", description = "For webarena: where a site is.")
    Map<String, String> sites = new LinkedHashMap<>();

    @Option(names = "--json", description = "Print the scores as JSON.")
    boolean json;

    private final Provider<Contestants> contestants;

    BenchCommand(Provider<Contestants> contestants) {
        this.contestants = contestants;
    }

    /** Wrong answers are a measurement. Only a task that got no answer is a failure. */
    @Override
    public Integer call() {
        if (limit < 1 || parallel < 1 || parallel > MAX_PARALLEL) {
            throw Rejected.badInput("--limit must be at least 1, and --parallel from 1 to " + MAX_PARALLEL);
        }
        Benchmark benchmark = benchmark();
        TaskSet tasks = benchmark.read(data);
        if (answers != null) {
            score(new BenchRun(benchmark, tasks, System.err::println), answers);
            return 0;
        }
        BenchRun run = new BenchRun(benchmark, tasks.slice(groups, limit), System.err::println);
        Contestant contestant =
                contestants.get().of(agent, model, new Contestant.Sampling(temperature, maxOutputTokens));
        System.err.println("Measuring " + contestant.name());
        Scoreboard scores =
                run.run(contestant, Objects.requireNonNullElse(out, Path.of(name + "-answers.jsonl")), parallel);
        System.out.println(json ? Json.write(scores) : scores.toText());
        return scores.unanswered() == 0 ? 0 : 1;
    }

    private Benchmark benchmark() {
        return switch (name.toLowerCase(Locale.ROOT).replace("-", "")) {
            case "bfcl" -> new Bfcl();
            case "gaia" -> new Gaia();
            case "swebench" -> new SweBench(checkouts);
            case "apibank" -> new ApiBank();
            case "toolbench" -> new ToolBench();
            case "webarena" -> new WebArena(sites);
            default -> throw Rejected.badInput("there is no benchmark '" + name + "'; name " + NAMES);
        };
    }

    private static void score(BenchRun run, Path file) {
        List<Scoreboard.Judged> judged = run.score(file);
        for (Scoreboard.Judged one : judged) {
            Boolean valid = one.verdict() == Verdict.UNSCORED ? null : Boolean.valueOf(one.verdict() == Verdict.RIGHT);
            System.out.println(Json.object().put("id", one.task().id()).put("valid", valid));
        }
        System.err.println(Scoreboard.of(run.set(), judged, 0).toText());
    }
}
