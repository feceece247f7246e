package dev.bridle.cli;

import dev.bridle.eval.report.Yaml;
import dev.bridle.eval.runbook.Diagnoses;
import dev.bridle.eval.runbook.Diagnosis;
import dev.bridle.eval.runbook.Incident;
import dev.bridle.eval.runbook.Runbook;
import dev.bridle.eval.runbook.Runbooks;
import dev.bridle.schema.Json;
import dev.bridle.schema.Rejected;
import dev.bridle.session.Caller;
import jakarta.inject.Provider;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "runbook", description = "List the runbooks, show one, or apply it to a run or an eval failure.")
final class RunbookCommand implements Callable<Integer> {
    @Parameters(arity = "0..1", paramLabel = "RUNBOOK", description = "A runbook's id, or its alert's name.")
    @Nullable
    String name;

    @Option(names = "--run", paramLabel = "RUN", description = "Apply it to this run.")
    @Nullable
    String runId;

    @Option(names = "--eval", paramLabel = "EVAL_RUN", description = "Apply it to a failed case of this eval run.")
    @Nullable
    String evalRunId;

    @Option(names = "--case", paramLabel = "CASE", description = "Which failed case. Default: the first.")
    @Nullable
    String caseId;

    @Option(
            names = "--good",
            paramLabel = "RUN",
            description = "A run to compare with. Default for an eval: the case's last pass.")
    @Nullable
    String goodRunId;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    private final Runbooks runbooks;
    private final Provider<Diagnoses> diagnoses;

    RunbookCommand(Runbooks runbooks, Provider<Diagnoses> diagnoses) {
        this.runbooks = runbooks;
        this.diagnoses = diagnoses;
    }

    @Override
    public Integer call() {
        Incident incident = new Incident(runId, evalRunId, caseId, goodRunId);
        boolean applies = !incident.equals(new Incident(null, null, null, null));
        if (name == null && applies) {
            throw Rejected.badInput("name the runbook to apply; 'bridle runbook' lists them");
        }
        if (name == null) {
            System.out.println(json ? Json.write(runbooks.all()) : listing());
        } else if (applies) {
            Diagnosis diagnosis = diagnoses
                    .get()
                    .apply(Caller.LOCAL, runbooks.get(name), incident)
                    .await()
                    .indefinitely();
            System.out.println(
                    json ? Json.write(diagnosis) : diagnosis.toMarkdown().stripTrailing());
        } else {
            Runbook runbook = runbooks.get(name);
            System.out.println(json ? Json.write(runbook) : Yaml.write(runbook).stripTrailing());
        }
        return 0;
    }

    private String listing() {
        return runbooks.all().stream()
                .map(book -> "%s  %-26s  %s".formatted(book.severity(), book.id(), book.alertName()))
                .collect(Collectors.joining("\n"));
    }
}
