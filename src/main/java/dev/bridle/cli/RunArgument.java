package dev.bridle.cli;

import dev.bridle.eval.replay.Recording;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Parameters;

/** Names a run: by its id in the database, or by a file that holds its recording. */
final class RunArgument {

    @Parameters(paramLabel = "RUN", description = "A run's id, or the file of its recording.")
    String id = "";

    /** Empty if the argument is an id. */
    Optional<Recording> recording() {
        return id.matches("run_\\w+") ? Optional.empty() : Optional.of(Recording.read(Path.of(id)));
    }
}
