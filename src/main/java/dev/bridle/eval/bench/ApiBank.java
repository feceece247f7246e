package dev.bridle.eval.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.schema.Message;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.ToolSpec;
import dev.bridle.schema.UserFiles;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** API-Bank's levels 1 and 2: given the true dialogue so far, the model makes the next call. */
public final class ApiBank implements Benchmark {
    private static final String GIVEN = "level-1-given-desc";
    private static final String SEARCHED = "level-2-toolsearcher";
    private static final String SEARCHER = "ToolSearcher";
    private static final String INSTRUCTIONS =
            "You are the AI in the dialogue that follows, which takes place in 2023. "
                    + "Its next step is one API call. Make that call, and nothing else.";

    @Override
    public TaskSet read(Path data) {
        Path samples = Files.isDirectory(data.resolve("lv1-lv2-samples")) ? data.resolve("lv1-lv2-samples") : data;
        Map<String, ToolSpec> described = ApiBankApis.describedIn(data.resolve("apis"));
        List<Task> tasks = new ArrayList<>();
        for (String level : List.of(GIVEN, SEARCHED)) {
            if (Files.isDirectory(samples.resolve(level))) {
                for (Path file : DataFiles.in(samples.resolve(level), ".jsonl")) {
                    tasks.addAll(calls(file, level, described));
                }
            }
        }
        if (tasks.isEmpty()) {
            throw UserFiles.problem(data, "holds no dialogues in " + GIVEN + " or " + SEARCHED);
        }
        return new TaskSet(
                tasks,
                "Next-call accuracy: the name and arguments equal the recorded call's. API-Bank itself runs the call"
                        + " and compares results."
                        + (described.isEmpty() ? " With no apis/ folder, the model saw no API descriptions." : ""),
                false);
    }

    private static List<Task> calls(Path file, String level, Map<String, ToolSpec> described) {
        List<Turn> turns = DataFiles.records(file, Turn::of);
        Map<String, ToolSpec> offered = new LinkedHashMap<>();
        for (Turn turn : turns) {
            if (turn.isCall() && (level.equals(GIVEN) || turn.api().equals(SEARCHER))) {
                offered.putIfAbsent(
                        turn.api(), described.getOrDefault(turn.api(), ApiBankApis.inferred(turn.api(), turn.input())));
            }
        }
        String group = level.equals(GIVEN) ? "level_1" : "level_2";
        List<Task> tasks = new ArrayList<>();
        StringBuilder dialogue = new StringBuilder();
        for (Turn turn : turns) {
            if (turn.isCall()) {
                String id = group + "/" + DataFiles.stem(file) + "/" + (tasks.size() + 1);
                tasks.add(new NextCall(id, group, dialogue.toString(), List.copyOf(offered.values()), turn));
                if (turn.api().equals(SEARCHER)) {
                    ApiBankApis.foundIn(turn.result().path("output"))
                            .forEach(api -> offered.putIfAbsent(api.name(), api));
                }
            }
            dialogue.append(turn.line()).append('\n');
        }
        return tasks;
    }

    /** Equal but for what the simulated APIs convert themselves: blanks at the ends, and a number written as text. */
    private static boolean same(JsonNode given, JsonNode recorded) {
        return given.equals(
                (a, b) -> a.isContainerNode() || b.isContainerNode() ? 1 : plain(a).compareTo(plain(b)), recorded);
    }

    private static String plain(JsonNode value) {
        return value.isFloatingPointNumber() && Double.isFinite(value.doubleValue())
                ? BigDecimal.valueOf(value.doubleValue()).stripTrailingZeros().toPlainString()
                : value.asText().strip();
    }

    /** A line of the dialogue; {@code api} is empty for what the user or the AI says. */
    private record Turn(String line, String api, JsonNode result) {
        static Turn of(JsonNode turn) {
            String role = DataFiles.text(turn, "role");
            JsonNode result = turn.path("result");
            if (!role.equals("API")) {
                return new Turn(role + ": " + DataFiles.text(turn, "text"), "", result);
            }
            String api = DataFiles.text(turn, "api_name");
            if (!result.path("input").isObject()) {
                throw Rejected.badInput("an API turn needs 'result.input'");
            }
            JsonNode outcome = result.path(result.hasNonNull("exception") ? "exception" : "output");
            return new Turn("API: " + api + "(" + result.path("input") + ") gave " + outcome, api, result);
        }

        boolean isCall() {
            return !api.isEmpty();
        }

        JsonNode input() {
            return result.path("input");
        }
    }

    private record NextCall(String id, String group, String dialogue, List<ToolSpec> tools, Turn recorded)
            implements Task {
        @Override
        public Answer attempt(Contestant contestant) {
            return contestant.callsFor(id, List.of(Message.system(INSTRUCTIONS), Message.user(dialogue)), tools);
        }

        /** A search counts by its name alone, since many keywords find the same API. */
        @Override
        public Verdict judge(Answer answer) {
            return Verdict.of(answer.decodedCalls().orElse(List.of()).stream()
                    .limit(1)
                    .anyMatch(call -> call.name().equals(recorded.api())
                            && (call.name().equals(SEARCHER) || hasRecordedArguments(call.input()))));
        }

        /** An argument that is left out is recorded as null. */
        private boolean hasRecordedArguments(JsonNode given) {
            JsonNode expected = recorded.input();
            return Stream.concat(given.propertyStream(), expected.propertyStream())
                    .filter(argument -> !argument.getValue().isNull())
                    .map(Map.Entry::getKey)
                    .allMatch(
                            name -> given.has(name) && expected.has(name) && same(given.get(name), expected.get(name)));
        }
    }
}
