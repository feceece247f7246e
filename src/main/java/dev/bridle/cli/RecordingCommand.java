package dev.bridle.cli;

import dev.bridle.eval.replay.Recordings;
import dev.bridle.schema.Json;
import dev.bridle.session.Caller;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "recording", description = "Print the recording of a run: the JSON file that replay takes.")
final class RecordingCommand implements Callable<Integer> {

    @Parameters(paramLabel = "RUN", description = "A run's id.")
    String runId = "";

    private final Recordings recordings;

    RecordingCommand(Recordings recordings) {
        this.recordings = recordings;
    }

    @Override
    public Integer call() {
        System.out.println(Json.tree(recordings.of(Caller.LOCAL, runId).await().indefinitely())
                .toPrettyString());
        return 0;
    }
}
