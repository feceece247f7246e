package dev.bridle.eval.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.schema.Json;
import dev.bridle.schema.Message;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.ToolSpec;
import dev.bridle.schema.UserFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The Berkeley Function Calling Leaderboard, version 4: its six single-turn Python categories. */
public final class Bfcl implements Benchmark {
    private static final String IRRELEVANCE = "irrelevance";
    private static final List<String> CATEGORIES =
            List.of("simple_python", "live_simple", "multiple", "parallel", "parallel_multiple", IRRELEVANCE);

    @Override
    public TaskSet read(Path folder) {
        List<Task> tasks = new ArrayList<>();
        for (String category : CATEGORIES) {
            String name = "BFCL_v4_" + category + ".json";
            if (Files.exists(folder.resolve(name))) {
                Map<String, List<JsonNode>> truths = category.equals(IRRELEVANCE)
                        ? Map.of()
                        : groundTruths(folder.resolve("possible_answer").resolve(name));
                tasks.addAll(DataFiles.records(folder.resolve(name), line -> question(line, category, truths)));
            }
        }
        if (tasks.isEmpty()) {
            throw UserFiles.problem(folder, "holds no BFCL questions, such as BFCL_v4_simple_python.json");
        }
        return new TaskSet(
                tasks,
                "Accuracy by BFCL's rules, for each category. The leaderboard's overall figures include other"
                        + " categories, and cannot be computed from these.",
                true);
    }

    private static Map<String, List<JsonNode>> groundTruths(Path file) {
        Map<String, List<JsonNode>> truths = new HashMap<>();
        DataFiles.records(file, line -> Map.entry(DataFiles.text(line, "id"), DataFiles.list(line, "ground_truth")))
                .forEach(truth -> truths.put(truth.getKey(), truth.getValue()));
        return truths;
    }

    private static Task question(JsonNode line, String category, Map<String, List<JsonNode>> truths) {
        String id = DataFiles.text(line, "id");
        List<JsonNode> turns = DataFiles.list(line, "question");
        if (turns.size() != 1) {
            throw Rejected.badInput("'question' must have one turn");
        }
        Map<String, JsonNode> schemas = new HashMap<>();
        List<ToolSpec> tools = new ArrayList<>();
        for (JsonNode function : DataFiles.list(line, "function")) {
            String name = DataFiles.text(function, "name");
            schemas.putIfAbsent(name, function.path("parameters"));
            tools.add(new ToolSpec(
                    name, function.path("description").asText(""), jsonSchema(function.path("parameters"))));
        }
        List<JsonNode> truth = category.equals(IRRELEVANCE) ? List.of() : truths.get(id);
        if (truth == null) {
            throw Rejected.badInput("possible_answer/ has no line for '" + id + "'");
        }
        List<BfclCall> expected = truth.stream()
                .flatMap(JsonNode::propertyStream)
                .map(call -> BfclCall.of(call.getKey(), call.getValue(), schemas))
                .toList();
        return new Question(id, category, List.of(Json.convert(turns.get(0), Message[].class)), tools, expected);
    }

    /** BFCL writes its schemas with Python's type names. */
    private static ObjectNode jsonSchema(JsonNode python) {
        ObjectNode schema = python.isObject() ? python.deepCopy() : Json.object();
        schema.remove("optional");
        String type = python.path("type").asText("any");
        schema.put("type", BfclKind.demandedBy(type).jsonSchemaType());
        if (type.equals("float")) {
            // JSON Schema has no way to say so, and inside a list 1 is judged differently from 1.0.
            schema.put("description", (python.path("description").asText("") + " Write it as a float.").strip());
        }
        if (python.has("items")) {
            schema.set("items", jsonSchema(python.path("items")));
        }
        for (Map.Entry<String, JsonNode> property : python.path("properties").properties()) {
            schema.withObjectProperty("properties").set(property.getKey(), jsonSchema(property.getValue()));
        }
        return schema;
    }

    private record Question(
            String id, String group, List<Message> messages, List<ToolSpec> tools, List<BfclCall> expected)
            implements Task {
        @Override
        public Answer attempt(Contestant contestant) {
            return contestant.callsFor(id, messages, tools);
        }

        /** A reply that cannot be decoded has made no call, which is right only where none is expected. */
        @Override
        public Verdict judge(Answer answer) {
            List<Answer.Call> unused = new ArrayList<>(answer.decodedCalls().orElse(List.of()));
            for (BfclCall call : expected) {
                // As in the official checker, a choice is never undone, although that fails a few right answers.
                int earliest = 0;
                while (earliest < unused.size() && !call.matches(unused.get(earliest))) {
                    earliest++;
                }
                if (earliest == unused.size()) {
                    return Verdict.WRONG;
                }
                unused.remove(earliest);
            }
            return Verdict.of(unused.isEmpty());
        }
    }
}
