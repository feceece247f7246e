package dev.bridle.eval.bench;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.Optional;

/** Imports one public benchmark. */
public interface Benchmark {
    /** Reads the user's copy, or refuses it with the file and the cause. */
    TaskSet read(Path data);

    /** The answer as the benchmark's own harness or leaderboard takes it, where there is such a format. */
    default Optional<JsonNode> prediction(Answer answer) {
        return Optional.empty();
    }
}
