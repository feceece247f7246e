package dev.bridle.cli;

import dev.bridle.context.memory.Memories;
import dev.bridle.schema.Rejected;
import dev.bridle.tool.Workspace;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

@Command(name = "memory", description = "List and delete remembered notes.")
final class MemoryCommand {
    private final Memories memories;

    @Option(
            names = "--user",
            paramLabel = "NAME",
            scope = ScopeType.INHERIT,
            description = "Whose notes, where authentication is on.")
    String user = Workspace.LOCAL_USER;

    MemoryCommand(Memories memories) {
        this.memories = memories;
    }

    @Command(description = "Print each note after its id, oldest first.")
    void list() {
        for (Memories.Memory note : memories.list(user).await().indefinitely()) {
            System.out.println(note.id() + "\t" + note.text().replaceAll("\\p{Cc}+", " "));
        }
    }

    @Command(description = "Delete one note, or all.")
    void forget(
            @Parameters(paramLabel = "ID", arity = "0..1", description = "The note, as list prints it.") @Nullable
                    String id,
            @Option(names = "--all", description = "Every note of the user.") boolean all) {
        if (all == (id != null)) {
            throw Rejected.badInput("Give either a note's id or --all.");
        }
        (id == null ? memories.forgetAll(user) : memories.forget(user, id))
                .await()
                .indefinitely();
    }
}
