package dev.bridle.eval.bench;

import dev.bridle.eval.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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

    /** A folder that cannot be deleted must not cost the agent its answer. */
    private static void discard(Path folder) {
        try {
            Folders.delete(folder);
        } catch (IOException e) {
            LOG.warnf("%s is left behind: %s", folder, e.toString());
        }
    }
}
