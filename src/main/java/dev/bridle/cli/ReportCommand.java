package dev.bridle.cli;

import dev.bridle.config.RunSettings;
import dev.bridle.eval.report.DebugReport;
import dev.bridle.eval.report.Reports;
import dev.bridle.schema.Json;
import dev.bridle.session.Caller;
import jakarta.inject.Provider;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "report", description = "Print the debug report of a run, as Markdown.")
final class ReportCommand implements Callable<Integer> {

    @Mixin
    RunArgument run = new RunArgument();

    @Option(names = "--json", description = "Print it as JSON.")
    boolean json;

    private final Provider<Reports> reports;
    private final RunSettings settings;

    ReportCommand(Provider<Reports> reports, RunSettings settings) {
        this.reports = reports;
        this.settings = settings;
    }

    @Override
    public Integer call() {
        DebugReport report = run.recording()
                .map(recording -> DebugReport.of(recording.sessionId(), recording.run(), settings.traceUrl()))
                .orElseGet(() -> reports.get().of(Caller.LOCAL, run.id).await().indefinitely());
        System.out.print(json ? Json.write(report) + "\n" : report.toMarkdown());
        return 0;
    }
}
