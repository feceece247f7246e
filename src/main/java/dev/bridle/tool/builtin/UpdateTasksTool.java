package dev.bridle.tool.builtin;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.schema.Parameters;
import dev.bridle.schema.ToolSpec;
import dev.bridle.tool.Tool;
import dev.bridle.tool.ToolContext;
import dev.bridle.tool.ToolResult;
import dev.bridle.tool.internal.Abridged;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The model's task list. It lives in the log alone: clients show the input of the latest call. */
@Singleton
final class UpdateTasksTool implements Tool, Abridged {
    private static final int MAX_TASKS = 50;

    private final ToolSpec spec = ToolSpec.of(
            "update_tasks",
            "Show the user your task list, for work of several steps. Give the whole list each time that it changes.",
            Parameters.create().required("tasks", taskList()));

    @Override
    public ToolSpec spec() {
        return spec;
    }

    @Override
    public Optional<ToolSpec> briefSpec() {
        return Optional.empty();
    }

    @Override
    public boolean readsOnly() {
        return true;
    }

    @Override
    public Uni<ToolResult> call(JsonNode input, ToolContext context) {
        List<String> statuses = input.findValuesAsText("status");
        return Uni.createFrom()
                .item(ToolResult.of(
                        Collections.frequency(statuses, "done") + " of " + statuses.size() + " tasks are done."));
    }

    private static JsonNode taskList() {
        Parameters task = Parameters.create()
                .required(
                        "text",
                        Parameters.string("A few words").put("minLength", 1).put("maxLength", 500))
                .required("status", Parameters.choice("One at a time is doing", "pending", "doing", "done"));
        return Parameters.list("In order", task.toSchema()).put("maxItems", MAX_TASKS);
    }
}
