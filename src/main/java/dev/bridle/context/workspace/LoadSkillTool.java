package dev.bridle.context.workspace;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.schema.Parameters;
import dev.bridle.schema.ToolSpec;
import dev.bridle.tool.Tool;
import dev.bridle.tool.ToolContext;
import dev.bridle.tool.ToolResult;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.List;

/** {@code load_skill}: gives the body of a skill that the prompt only lists. */
@Singleton
public final class LoadSkillTool implements Tool {
    public static final String NAME = "load_skill";

    private final ToolSpec spec = ToolSpec.of(
            NAME,
            "Gives the instructions of a skill that the system prompt lists.",
            Parameters.create().required("name", Parameters.string("The skill's name")));

    @Override
    public ToolSpec spec() {
        return spec;
    }

    @Override
    public boolean readsOnly() {
        return true;
    }

    @Override
    public Uni<ToolResult> call(JsonNode input, ToolContext context) {
        return Uni.createFrom().item(() -> {
            String name = input.path("name").asText().strip();
            Skills skills = Skills.of(context.workspace().root());
            return skills.named(name).map(LoadSkillTool::loaded).orElseGet(() -> unknown(name, skills));
        });
    }

    private static ToolResult loaded(Skill skill) {
        return ToolResult.of("Skill %s. Files that it names are in %s/%s/.\n\n%s"
                .formatted(skill.name(), Skills.FOLDER, skill.folder(), skill.body()));
    }

    private static ToolResult unknown(String name, Skills skills) {
        List<String> names = skills.all().stream().map(Skill::name).toList();
        String known = names.isEmpty() ? "The workspace has none." : "The skills are: " + String.join(", ", names);
        return ToolResult.error("There is no skill '%s'. %s\n%s"
                .formatted(name, known, String.join("\n", skills.problems()))
                .strip());
    }
}
