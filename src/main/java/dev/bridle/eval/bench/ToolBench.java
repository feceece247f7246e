package dev.bridle.eval.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.schema.Json;
import dev.bridle.schema.Message;
import dev.bridle.schema.ToolSpec;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** ToolBench and StableToolBench, as a test of choosing among the offered APIs. No API is called. */
public final class ToolBench implements Benchmark {
    private static final String INSTRUCTIONS = "In this one reply, call every function that the user's request needs, "
            + "and no other. Where an argument depends on another call's result, give a placeholder.";

    @Override
    public TaskSet read(Path data) {
        List<Task> tasks = new ArrayList<>();
        for (Path file : Files.isDirectory(data) ? DataFiles.in(data, ".json") : List.of(data)) {
            tasks.addAll(DataFiles.records(file, record -> query(record, DataFiles.stem(file))));
        }
        return new TaskSet(
                tasks,
                "Tool selection: one reply calls exactly the relevant APIs, whatever the arguments. It is neither"
                        + " ToolBench's pass rate nor its win rate.",
                false);
    }

    private static Task query(JsonNode record, String group) {
        Map<String, ToolSpec> tools = new LinkedHashMap<>();
        DataFiles.list(record, "api_list").stream().map(ToolBench::tool).forEach(api -> tools.put(api.name(), api));
        return new Query(
                group + "_" + DataFiles.text(record, "query_id"),
                group,
                DataFiles.text(record, "query"),
                List.copyOf(tools.values()),
                record.path("relevant APIs")
                        .valueStream()
                        .map(pair -> name(pair.path(0).asText(), pair.path(1).asText()))
                        .collect(Collectors.toSet()));
    }

    private static ToolSpec tool(JsonNode api) {
        ObjectNode schema = Json.object().put("type", "object");
        ObjectNode properties = schema.putObject("properties");
        for (String kind : List.of("required_parameters", "optional_parameters")) {
            for (JsonNode parameter : api.path(kind)) {
                String name = portable(DataFiles.text(parameter, "name"));
                if (kind.equals("required_parameters") && !properties.has(name)) {
                    schema.withArrayProperty("required").add(name);
                }
                properties
                        .putObject(name)
                        .put("type", type(parameter.path("type").asText()))
                        .put("description", parameter.path("description").asText(""));
            }
        }
        return new ToolSpec(
                name(DataFiles.text(api, "tool_name"), DataFiles.text(api, "api_name")),
                api.path("api_description").asText(""),
                schema);
    }

    private static String name(String tool, String api) {
        return tool + "/" + api;
    }

    /** Some providers refuse other characters in a parameter's name. */
    private static String portable(String name) {
        return name.replaceAll("[^A-Za-z0-9_]", "_");
    }

    /** The data spells its types in many ways; dates, enums and the like are text. */
    private static String type(String written) {
        String type = written.toLowerCase(Locale.ROOT);
        return Set.of("number", "integer", "boolean").contains(type) ? type : "string";
    }

    private record Query(String id, String group, String text, List<ToolSpec> tools, Set<String> relevant)
            implements Task {
        @Override
        public Answer attempt(Contestant contestant) {
            return contestant.callsFor(id, List.of(Message.system(INSTRUCTIONS), Message.user(text)), tools);
        }

        @Override
        public Verdict judge(Answer answer) {
            Set<String> chosen = answer.needed("calls", answer.calls())
                    .valueStream()
                    .map(call -> call.path("name").asText())
                    .collect(Collectors.toSet());
            return relevant.isEmpty() ? Verdict.UNSCORED : Verdict.of(chosen.equals(relevant));
        }
    }
}
