package dev.bridle.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bridle.cli.boot.Problem;
import dev.bridle.cli.boot.SettingSources;
import dev.bridle.cli.internal.Preload;
import dev.bridle.model.Models;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.annotations.QuarkusMain;
import jakarta.inject.Inject;
import jakarta.inject.Provider;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IFactory;
import picocli.CommandLine.ParameterException;

/**
 * Starts the program. The arguments are parsed twice: before Quarkus boots, so that help and usage errors are instant
 * and the command can decide where settings come from, and after it, when commands can be given their beans.
 */
@QuarkusMain
public final class Main {
    private static final Map<String, String> NO_PORT = Map.of(
            "quarkus.http.host-enabled", "false",
            "quarkus.http.domain-socket-enabled", "false",
            "quarkus.oidc.tenant-enabled", "false");

    private Main() {}

    public static void main(String... arguments) {
        System.setOut(new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8));
        System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
        CommandLine unwired = commandLine(Main::createWithoutBeans, arguments);
        try {
            CommandLine.ParseResult parsed = unwired.parseArgs(arguments);
            if (CommandLine.printHelpIfRequested(parsed)) {
                return;
            }
            List<CommandLine> commands = parsed.asCommandLineList();
            prepare(unwired.getCommand(), commands.get(commands.size() - 1));
        } catch (ParameterException e) {
            System.exit(reportUsage(e));
        }
        Quarkus.run(Booted.class, Main::exit, arguments);
    }

    /** The part of the program that runs once Quarkus is up. */
    public static final class Booted implements QuarkusApplication {
        private final IFactory beans;
        private final Provider<Models> models;

        @Inject
        Booted(IFactory beans, Provider<Models> models) {
            this.models = models;
            this.beans = beans;
        }

        @Override
        public int run(String... arguments) {
            try {
                // Whatever the command, the providers' keys must be known to be masked.
                models.get();
                // A bean that refuses a setting does so while picocli creates the command, which is during parsing.
                CommandLine.ParseResult parsed = commandLine(beans, arguments).parseArgs(arguments);
                return parsed.hasSubcommand()
                        ? new CommandLine.RunLast().execute(parsed)
                        : new CommandLine(ServeCommand.class, beans)
                                .<ServeCommand>getCommand()
                                .call();
            } catch (ParameterException e) {
                return reportUsage(e);
            } catch (RuntimeException e) {
                return Problem.report(e);
            }
        }
    }

    /** picocli reads each command by reflection, so it is given only those that the arguments can reach. */
    static CommandLine commandLine(IFactory factory, String... arguments) {
        CommandLine top = arguments.length == 0
                ? new CommandLine(new CommonOptions(), factory)
                : BridleCommand.standalone(arguments[0])
                        .map(command -> new CommandLine(new CommonOptions(), factory).addSubcommand(command))
                        .orElseGet(() -> new CommandLine(new BridleCommand(), factory));
        return top.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOut(new PrintWriter(System.out, true, UTF_8))
                .setErr(new PrintWriter(System.err, true, UTF_8));
    }

    /** A command made this way is only parsed into, and never run. */
    static <T> T createWithoutBeans(Class<T> type) throws Exception {
        if (!type.isAnnotationPresent(CommandLine.Command.class)) {
            return CommandLine.defaultFactory().create(type);
        }
        Constructor<?> constructor = type.getDeclaredConstructors()[0];
        constructor.setAccessible(true);
        return type.cast(constructor.newInstance(new Object[constructor.getParameterCount()]));
    }

    private static void prepare(CommonOptions options, CommandLine chosen) {
        Object command = chosen.getCommand();
        boolean serves = command instanceof CommonOptions || command instanceof ServeCommand;
        if (!serves && !(command instanceof Runnable || command instanceof Callable || command instanceof Method)) {
            throw new ParameterException(
                    chosen,
                    "Missing command: one of "
                            + String.join(", ", chosen.getSubcommands().keySet()));
        }
        options.settings.forEach(System::setProperty);
        if (!serves) {
            NO_PORT.forEach(System::setProperty);
        }
        SettingSources.choose(options.configFile, command instanceof WorksInCurrentFolder);
    }

    private static int reportUsage(ParameterException mistake) {
        PrintWriter err = mistake.getCommandLine().getErr();
        err.println("bridle: " + mistake.getMessage());
        CommandLine.UnmatchedArgumentException.printSuggestions(mistake, err);
        err.println("See '" + mistake.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        return ExitCode.USAGE;
    }

    private static void exit(int code, @Nullable Throwable failure) {
        Preload.await();
        System.exit(failure == null ? code : Problem.report(failure));
    }
}
