package dev.bridle.cli.boot;

import dev.bridle.schema.Rejected;
import io.quarkus.runtime.QuarkusBindException;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.smallrye.config.ConfigValidationException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.ExitCode;

/** A failure that the user can mend, as one line and an exit code. */
public record Problem(String line, int exitCode) {
    /** SmallRye Config's sentences, and the same with the setting's name first. */
    private static final List<Map.Entry<String, String>> REWORDINGS = List.of(
            Map.entry("SRCFG00050: (\\S+) in .*source=(.*)] does not map.*", "$1: there is no such setting (in $2)"),
            Map.entry("SRCFG00050: (\\S+) in .*", "$1: there is no such setting"),
            Map.entry(
                    "SRCFG00039: The config property (\\S+) with the config value (\".*?\") threw .*",
                    "$1: $2 is not a valid value"),
            Map.entry("SRCFG000(?:14|40|41): The config property (\\S+) .*", "$1: needs a value"),
            Map.entry(
                    "SRCFG00011: Could not expand value (\\S+) in property (\\S+)",
                    "$2: refers to $1, which is not set"),
            Map.entry("SRCFG\\d+: (.*)", "$1"));

    /** Prints the failure and gives the exit code. Only a defect in Bridle gets a stack trace. */
    public static int report(Throwable failure) {
        Optional<Problem> known = of(failure);
        known.ifPresentOrElse(
                problem -> System.err.println("bridle: "
                        + problem.line().replaceAll("[\\s\\p{Cc}]+", " ").strip()),
                () -> failure.printStackTrace(System.err));
        return known.map(Problem::exitCode).orElse(ExitCode.SOFTWARE);
    }

    static Optional<Problem> of(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .flatMap(cause -> recognise(cause).stream())
                .findFirst();
    }

    private static Optional<Problem> recognise(Throwable cause) {
        String message = String.valueOf(cause.getMessage());
        if (cause instanceof Rejected rejected) {
            boolean usersMistake = rejected.kind() != Rejected.Kind.UNAVAILABLE;
            return Optional.of(new Problem(message, usersMistake ? ExitCode.USAGE : ExitCode.SOFTWARE));
        }
        if (cause instanceof QuarkusBindException bind) {
            return usage("quarkus.http.port: cannot listen on " + bind.getHost() + ":" + bind.getPort()
                    + "; another program has that port, or quarkus.http.host is not an address of this machine");
        }
        if (cause instanceof NoSuchFileException missing) {
            return usage(missing.getFile() + ": no such file");
        }
        if (cause instanceof ConfigValidationException invalid) {
            return usage(IntStream.range(0, invalid.getProblemCount())
                    .mapToObj(index -> plainly(invalid.getProblem(index).getMessage()))
                    .distinct()
                    .sorted()
                    .collect(Collectors.joining("; ")));
        }
        if (cause instanceof ConfigurationException || message.startsWith("SRCFG")) {
            return usage(plainly(message));
        }
        return Optional.empty();
    }

    private static String plainly(String message) {
        String plain = message.replace('\n', ' ').replaceFirst("^[\\w.]+Exception: ", "");
        for (Map.Entry<String, String> rewording : REWORDINGS) {
            plain = plain.replaceFirst("^" + rewording.getKey(), rewording.getValue());
        }
        return plain;
    }

    private static Optional<Problem> usage(String line) {
        return Optional.of(new Problem(line, ExitCode.USAGE));
    }
}
