package dev.bridle.eval.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** A fresh folder for one attempt, gone when the attempt ends. */
final class Scratch {
    private static final Logger LOG = Logger.getLogger(Scratch.class);

    interface Attempt {
        Answer in(Path folder) throws IOException;
    }

    private Scratch() {}

    static Answer run(Attempt attempt) {
        try {
            Path folder = Files.createTempDirectory("bridle-bench").toRealPath();
            try {
                return attempt.in(folder);
            } finally {
                discard(folder);
            }
        } catch (IOException e) {
            throw new AttemptFailed(e.toString());
        }
    }

    /** Follows no symbolic link. */
    static void delete(Path tree) throws IOException {
        try (Stream<Path> paths = Files.walk(tree)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /** What the agent made read-only must not cost it its answer. */
    private static void discard(Path folder) {
        try {
            delete(folder);
        } catch (IOException e) {
            LOG.warnf("%s is left behind: %s", folder, e.toString());
        }
    }
}
