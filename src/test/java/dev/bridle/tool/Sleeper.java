package dev.bridle.tool;

import static dev.bridle.testing.BridleProcess.PATIENCE;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** A long {@code sleep} that can be told from every other process on the machine by its argument. */
public final class Sleeper {
    private final String seconds = "300." + ThreadLocalRandom.current().nextLong(1L << 40, 1L << 50);

    public String command() {
        return "sleep " + seconds;
    }

    /** Four of them: in the background, orphaned, in a process group of its own, and in the foreground. */
    public String family() {
        return "%1$s & (%1$s &); (set -m; %1$s &); %1$s".formatted(command());
    }

    public void awaitRunning(int count) {
        await().pollInterval(Duration.ofMillis(20)).atMost(PATIENCE).until(() -> running() == count);
    }

    private long running() {
        return ProcessHandle.allProcesses()
                .filter(process -> process.info().arguments().map(List::of).equals(Optional.of(List.of(seconds))))
                .count();
    }
}
