package dev.bridle.cli;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The top command without its list of commands: the options and the help that all of them share. */
@Command(
        name = "bridle",
        version = "bridle " + BridleCommand.VERSION,
        description = "A self-hosted runtime for LLM agents. With no command, it serves.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        usageHelpWidth = 100,
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {"0:It succeeded.", "1:Something failed.", "2:Bad usage, input or setting."})
class CommonOptions {
    final Map<String, String> settings = new LinkedHashMap<>();

    @Option(
            names = "--config",
            paramLabel = "FILE",
            scope = ScopeType.INHERIT,
            description = "Read settings from this .properties, .yaml or .env file.")
    @Nullable
    Path configFile;

    @Option(
            names = "-D",
            paramLabel = "NAME=VALUE",
            scope = ScopeType.INHERIT,
            description = "Give one setting, such as -Dbridle.limits.max-turns=10.")
    void addSettings(@Nullable Map<String, String> more) {
        if (more != null) {
            settings.putAll(more);
        }
    }
}
