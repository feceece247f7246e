package dev.bridle.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class CommandLineTest {
    private final CommandLine top = Main.commandLine(Main::createWithoutBeans, "help");

    @Test
    void everyCommandHasCompleteHelpBeforeAnyBeanExists() {
        assertThat(withDescendants(top)).hasSizeGreaterThan(2).allSatisfy(command -> {
            assertThat(command.<Object>getCommand()).isNotNull();
            assertThat(command.getUsageMessage()).contains("--help", "--config");
            assertThat(command.getCommandSpec().args())
                    .allSatisfy(argument -> assertThat(argument.description())
                            .as("%s of %s", argument, command.getCommandName())
                            .isNotEmpty());
        });
    }

    @Test
    void everyCommandClassIsListed() throws IOException {
        List<String> listed = withDescendants(top).stream()
                .map(command -> command.<Object>getCommand().getClass().getSimpleName() + ".java")
                .toList();
        try (Stream<Path> files = Files.list(Path.of("src/main/java/dev/bridle/cli"))) {
            assertThat(files.map(file -> file.getFileName().toString()).filter(name -> name.endsWith("Command.java")))
                    .isSubsetOf(listed);
        }
    }

    @Test
    void commonOptionsMayStandOnEitherSideOfTheCommand() {
        top.parseArgs("-Da=1", "serve", "--config", "my.yaml", "-Db=2");

        BridleCommand options = top.getCommand();
        assertThat(options.configFile).isEqualTo(Path.of("my.yaml"));
        assertThat(options.settings).containsEntry("a", "1").containsEntry("b", "2");
    }

    @Test
    void aCommandThatIsReadAloneIsAsItIsAmongTheOthers() {
        assertThat(top.getSubcommands()).allSatisfy((name, amongOthers) -> {
            CommandLine alone = Main.commandLine(Main::createWithoutBeans, name)
                    .getSubcommands()
                    .get(name);
            assertThat(help(alone)).containsExactlyInAnyOrderElementsOf(help(amongOthers));
        });

        String[] arguments = {"runbook", "--config", "my.yaml", "list", "-Db=2"};
        CommandLine alone = Main.commandLine(Main::createWithoutBeans, arguments);
        alone.parseArgs(arguments);

        assertThat(alone.getSubcommands()).containsOnlyKeys("runbook");
        CommonOptions options = alone.getCommand();
        assertThat(options.configFile).isEqualTo(Path.of("my.yaml"));
        assertThat(options.settings).containsEntry("b", "2");
    }

    @Test
    void theVersionIsTheBuilds() throws IOException {
        assertThat(Files.readString(Path.of("pom.xml")))
                .containsPattern("<artifactId>bridle</artifactId>\\s*<version>" + BridleCommand.VERSION + "<");
    }

    private static List<String> help(CommandLine command) {
        return withDescendants(command).stream()
                .flatMap(each -> each.getUsageMessage().lines())
                .toList();
    }

    private static List<CommandLine> withDescendants(CommandLine command) {
        return Stream.concat(
                        Stream.of(command),
                        command.getSubcommands().values().stream().flatMap(sub -> withDescendants(sub).stream()))
                .toList();
    }
}
