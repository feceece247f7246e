package dev.bridle.cli;

import dev.bridle.eval.replay.Recording;
import dev.bridle.eval.replay.ReplayResult;
import dev.bridle.eval.replay.Replayer;
import dev.bridle.eval.report.Excerpt;
import dev.bridle.model.ModelAdapter;
import dev.bridle.model.Models;
import dev.bridle.schema.Json;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.UserFiles;
import jakarta.inject.Provider;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "replay",
        description = "Play recordings through today's loop, prompt and rules, with no provider and no effects.")
final class ReplayCommand implements Callable<Integer> {
    private static final int LINE_LENGTH = 600;
    private static final String DEFAULT_MODEL = "default";

    @Parameters(arity = "0..*", paramLabel = "FILE", description = "Recordings of runs.")
    List<Path> files = new ArrayList<>();

    @Option(names = "--json", description = "Print a line of JSON for each recording.")
    boolean json;

    @Option(
            names = "--live-model",
            arity = "0..1",
            fallbackValue = DEFAULT_MODEL,
            paramLabel = "MODEL",
            description = "Ask this model, or the default one, and keep the recorded tool results.")
    @Nullable
    String liveModel;

    private final Provider<Replayer> replayer;
    private final Provider<Models> models;

    ReplayCommand(Provider<Replayer> replayer, Provider<Models> models) {
        this.replayer = replayer;
        this.models = models;
    }

    @Override
    public Integer call() {
        if (liveModel != null && liveModel.toLowerCase(Locale.ROOT).endsWith(".json")) {
            // In "--live-model run.json", the option has taken the first recording for its value.
            files.add(0, Path.of(liveModel));
            liveModel = DEFAULT_MODEL;
        }
        if (files.isEmpty()) {
            throw Rejected.badInput("name a FILE to replay; 'bridle recording RUN' prints one");
        }
        List<Recording> recordings = files.stream().map(Recording::read).toList();
        ModelAdapter live = liveModel == null ? null : models.get().resolve(liveModel);
        boolean allIdentical = true;
        for (int i = 0; i < files.size(); i++) {
            Recording recording = recordings.get(i);
            ReplayResult result = UserFiles.naming(
                    files.get(i),
                    () -> replayer.get().replay(recording, live).await().indefinitely());
            if (json) {
                System.out.println(Json.write(result));
            } else {
                print(files.get(i).toString(), result);
            }
            allIdentical &= result.identical();
        }
        return allIdentical ? 0 : 1;
    }

    static void print(String name, ReplayResult result) {
        ReplayResult.Divergence divergence = result.divergence();
        if (divergence == null) {
            System.out.println(name + ": identical");
        } else {
            System.out.println(name + ": diverges at event " + divergence.seq());
            detail("recorded", divergence.expected());
            detail("today", divergence.actual());
        }
        if (!result.fingerprintChanges().isEmpty()) {
            detail("changed", String.join(", ", result.fingerprintChanges()));
        }
        if (result.answer() != null) {
            detail("answer", result.answer());
        }
        result.notes().forEach(note -> detail("note", note));
    }

    static void detail(String label, Object value) {
        System.out.printf("  %-9s %s%n", label + ":", Excerpt.line(value.toString(), LINE_LENGTH));
    }
}
