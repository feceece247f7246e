package dev.bridle.eval.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.agent.Command;
import dev.bridle.schema.Json;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.UserFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** GAIA: questions for a general assistant, some with an attached file, each with one short answer. */
public final class Gaia implements Benchmark {
    /** What the test split holds in place of its private answers. */
    private static final String PRIVATE = "?";

    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?");
    private static final Pattern SEPARATOR = Pattern.compile("[,;]");
    private static final String INSTRUCTIONS = """
            End your reply with a line of the form "FINAL ANSWER: ...". It is compared with a reference by a program, \
            so give only a number, a few words, or a list of those separated by commas. Unless the question asks \
            otherwise, write numbers without units or thousands separators, and words without articles or \
            abbreviations.""";

    @Override
    public TaskSet read(Path data) {
        Path file = Files.isDirectory(data) ? metadataIn(data) : data;
        return new TaskSet(
                DataFiles.records(file, line -> question(line, file)),
                "Exact-match accuracy by GAIA's rules. Published scores come from agents that can search the web.",
                true);
    }

    @Override
    public Optional<JsonNode> prediction(Answer answer) {
        return Optional.of(Json.object().put("task_id", answer.id()).put("model_answer", answer.text()));
    }

    /** The reference decides the rule: a number, a list, or words. */
    static boolean matches(String reference, String answer) {
        if (number(reference).isPresent()) {
            return sameItem(reference, answer);
        }
        if (SEPARATOR.matcher(reference).find()) {
            List<String> expected = List.of(SEPARATOR.split(reference, -1));
            List<String> given = List.of(SEPARATOR.split(answer, -1));
            return expected.size() == given.size()
                    && IntStream.range(0, given.size()).allMatch(i -> sameItem(expected.get(i), given.get(i)));
        }
        return folded(reference.replaceAll("\\p{Punct}", "")).equals(folded(answer.replaceAll("\\p{Punct}", "")));
    }

    private static boolean sameItem(String reference, String answer) {
        OptionalDouble expected = number(reference);
        if (expected.isEmpty()) {
            return folded(reference).equals(folded(answer));
        }
        return number(answer.replaceAll("[$%,]", "")).stream().anyMatch(given -> given == expected.getAsDouble());
    }

    private static OptionalDouble number(String text) {
        return NUMBER.matcher(text.strip()).matches()
                ? OptionalDouble.of(Double.parseDouble(text.strip()))
                : OptionalDouble.empty();
    }

    private static String folded(String text) {
        return text.replaceAll("(?U)\\s", "").toLowerCase(Locale.ROOT);
    }

    private static Path metadataIn(Path split) {
        Path lines = split.resolve("metadata.jsonl");
        Path parquet = split.resolve("metadata.parquet");
        return !Files.exists(lines) && Files.exists(parquet) ? parquet : lines;
    }

    private static Task question(JsonNode line, Path metadata) {
        String attached = line.path("file_name").asText("");
        if (attached.contains("/") || attached.contains("\\") || attached.contains("\0")) {
            throw Rejected.badInput("'file_name' must name a file beside the metadata, not " + attached);
        }
        return new Question(
                DataFiles.text(line, "task_id"),
                "level_" + DataFiles.text(line, "Level"),
                DataFiles.text(line, "Question"),
                attached.isEmpty() ? null : metadata.resolveSibling(attached),
                DataFiles.text(line, "Final answer"));
    }

    private record Question(
            String id, String group, String text, @Nullable Path attachment, String reference) implements Task {
        @Override
        public void checkReady() {
            if (attachment != null && !Files.isRegularFile(attachment)) {
                throw UserFiles.problem(attachment, "no such file, and the task '" + id + "' attaches it");
            }
        }

        @Override
        public Answer attempt(Contestant contestant) {
            return Scratch.run(folder -> {
                String prompt = text + "\n\n";
                if (attachment != null) {
                    Files.copy(attachment, folder.resolve(attachment.getFileName()));
                    prompt += "The attached file is in the workspace: " + attachment.getFileName() + "\n\n";
                }
                AgentWork work = contestant.work(folder, Command.Prompt.of(prompt + INSTRUCTIONS));
                return work.answer(
                        id, work.labelled("FINAL ANSWER").orElse(work.end().text()), null, null);
            });
        }

        @Override
        public Verdict judge(Answer answer) {
            return reference.equals(PRIVATE)
                    ? Verdict.UNSCORED
                    : Verdict.of(matches(reference, answer.needed("text", answer.text())));
        }
    }
}
