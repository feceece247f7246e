package dev.bridle.cli;

import dev.bridle.eval.cases.Suite;
import dev.bridle.eval.report.Excerpt;
import dev.bridle.eval.results.Attempt;
import dev.bridle.eval.results.CaseResult;
import dev.bridle.eval.results.EvalOptions;
import dev.bridle.eval.results.EvalRun;
import dev.bridle.eval.results.JUnitXml;
import dev.bridle.eval.results.ResultsMarkdown;
import dev.bridle.eval.run.EvalRunner;
import dev.bridle.schema.Json;
import dev.bridle.schema.UserFiles;
import dev.bridle.tool.Workspace;
import jakarta.inject.Provider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "eval", description = "Run eval cases, and store their results.")
final class EvalCommand implements Callable<Integer> {
    private static final int LINE_LENGTH = 400;

    @Parameters(
            arity = "1..*",
            paramLabel = "FILE",
            description = "Cases in YAML, JSON or JSON Lines, or a folder of them.")
    List<Path> files = new ArrayList<>();

    @Option(names = "--json", description = "Print the results as JSON.")
    boolean json;

    @Option(names = "--junit", paramLabel = "FILE", description = "Also write the results as JUnit XML.")
    @Nullable
    Path junit;

    @Option(names = "--markdown", paramLabel = "FILE", description = "Also write the results as Markdown.")
    @Nullable
    Path markdown;

    @Option(
            names = "--model",
            paramLabel = "MODEL",
            description = "Ask this model, in place of the agents' models and the cases' scripts.")
    @Nullable
    String model;

    @Option(names = "--agent", paramLabel = "NAME", description = "Run every case as this agent.")
    @Nullable
    String agent;

    @Option(names = "--repeat", paramLabel = "N", description = "Run every case this often, and give its pass rate.")
    @Nullable
    Integer repeat;

    private final Provider<EvalRunner> runner;

    EvalCommand(Provider<EvalRunner> runner) {
        this.runner = runner;
    }

    @Override
    public Integer call() {
        Suite suite = Suite.read(files);
        EvalOptions options = new EvalOptions(model, agent, repeat);
        AtomicInteger done = new AtomicInteger();
        EvalRun run = runner.get()
                .begin(
                        suite,
                        options,
                        Workspace.LOCAL_USER,
                        result -> showProgress(
                                result, done.incrementAndGet(), suite.entries().size()))
                .chain(EvalRunner.Begun::finish)
                .await()
                .indefinitely();
        if (json) {
            System.out.println(Json.write(run));
        } else {
            print(run);
        }
        if (junit != null) {
            write(junit, JUnitXml.of(run));
        }
        if (markdown != null) {
            write(markdown, ResultsMarkdown.of(run));
        }
        return run.allPassed() ? 0 : 1;
    }

    private static void showProgress(CaseResult result, int done, int total) {
        System.err.println("[" + done + "/" + total + "] " + (result.passed() ? "pass " : "FAIL ") + titleOf(result));
        result.telling().warnings().forEach(warning -> System.err.println("  warning: " + warning));
    }

    private static void print(EvalRun run) {
        for (CaseResult result : run.results()) {
            if (!result.passed()) {
                Attempt attempt = result.telling();
                System.out.println("FAIL " + titleOf(result));
                attempt.failures()
                        .forEach(miss -> System.out.println("  " + Excerpt.line(miss.describe(), LINE_LENGTH)));
                if (attempt.runId() != null) {
                    System.out.println("  see: bridle report " + attempt.runId());
                }
            }
        }
        System.out.println(run.summary().passed() + " of " + run.summary().total() + " passed ("
                + run.summary().evalRunId() + ")");
    }

    private static String titleOf(CaseResult result) {
        List<Attempt> attempts = result.attempts();
        String rate = attempts.size() == 1
                ? ""
                : " (" + attempts.stream().filter(Attempt::passed).count() + " of " + attempts.size()
                        + " attempts passed)";
        return Excerpt.line(result.caseId(), LINE_LENGTH) + rate;
    }

    private static void write(Path file, String content) {
        try {
            Path folder = file.toAbsolutePath().getParent();
            if (folder != null && !Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
            Files.writeString(file, content);
        } catch (IOException e) {
            throw UserFiles.problem(file, "cannot be written");
        }
    }
}
