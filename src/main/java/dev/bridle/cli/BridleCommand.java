package dev.bridle.cli;

import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;

/** The top command, with the list of commands. */
@Command(
        name = "bridle",
        subcommands = {
            ServeCommand.class,
            ChatCommand.class,
            RunCommand.class,
            ModelsCommand.class,
            UsageCommand.class,
            ReportCommand.class,
            RecordingCommand.class,
            ReplayCommand.class,
            BacktestCommand.class,
            CaseCommand.class,
            EvalCommand.class,
            CompareCommand.class,
            RunbookCommand.class,
            BenchCommand.class,
            PromptsCommand.class,
            NotesCommand.class,
            MemoryCommand.class,
            HelpCommand.class
        })
final class BridleCommand extends CommonOptions {
    static final String VERSION = "0.1.0";

    /** The command of that name, if it can do without the others, as {@code help} cannot. */
    static Optional<Class<?>> standalone(String name) {
        return Stream.of(BridleCommand.class.getAnnotation(Command.class).subcommands())
                .filter(type -> type != HelpCommand.class
                        && type.getAnnotation(Command.class).name().equals(name))
                .findFirst();
    }
}
