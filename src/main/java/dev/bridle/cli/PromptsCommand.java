package dev.bridle.cli;

import dev.bridle.context.PromptVersions;
import java.time.temporal.ChronoUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "prompts", description = "List and compare the versions of the agents' prompts.")
final class PromptsCommand {
    private final PromptVersions versions;

    PromptsCommand(PromptVersions versions) {
        this.versions = versions;
    }

    @Command(description = "Print each version: its id, first use, share of new sessions and content hash.")
    void list() {
        for (PromptVersions.Listed version : versions.list().await().indefinitely()) {
            System.out.printf(
                    "%s\t%s\t%d%%\t%s%n",
                    version.id(),
                    version.createdAt().truncatedTo(ChronoUnit.SECONDS),
                    version.weight(),
                    version.contentHash());
        }
    }

    @Command(description = "Print a version's text.")
    void show(@Parameters(paramLabel = "ID", description = "The version, as list prints it.") String id) {
        System.out.println(versions.get(id).await().indefinitely().text());
    }

    @Command(description = "Print the lines that were removed (-) and added (+) between two versions.")
    void diff(
            @Parameters(paramLabel = "FROM", description = "The older version.") String from,
            @Parameters(paramLabel = "TO", description = "The newer version.") String to) {
        String diff = versions.compare(from, to).await().indefinitely().diff();
        System.out.printf("--- %s%n+++ %s%n%s%n", from, to, diff);
    }
}
