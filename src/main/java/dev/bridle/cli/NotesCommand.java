package dev.bridle.cli;

import dev.bridle.context.notes.Notes;
import dev.bridle.context.notes.RetrieverVersion;
import dev.bridle.context.notes.SearchNotesTool;
import java.time.temporal.ChronoUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "notes", description = "Search the notes folder, and list its kept versions.")
final class NotesCommand {
    private final Notes notes;

    NotesCommand(Notes notes) {
        this.notes = notes;
    }

    @Command(description = "Print what search_notes gives a model for this query.")
    void search(@Parameters(paramLabel = "WORD", arity = "1..*", description = "The query.") String[] words) {
        System.out.println(SearchNotesTool.describe(notes.search(null, String.join(" ", words))));
    }

    @Command(description = "Print the versions that bridle.notes.version can pin, the one in use first.")
    void versions() {
        for (RetrieverVersion version : notes.versions()) {
            System.out.printf(
                    "%s\t%s\t%d files%n",
                    version.id(), version.createdAt().truncatedTo(ChronoUnit.SECONDS), version.files());
        }
    }
}
