package dev.bridle.eval.cases;

import static dev.bridle.schema.internal.Rejections.require;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.agent.Command;
import dev.bridle.agent.SessionOptions;
import dev.bridle.agent.internal.ClientInput;
import dev.bridle.eval.internal.ClientTool;
import dev.bridle.eval.report.Yaml;
import dev.bridle.model.Sampling;
import dev.bridle.schema.Json;
import dev.bridle.schema.Message;
import dev.bridle.schema.ToolSpec;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A task and what is expected of its run. This is a stored format: keys may be added, and none is renamed or removed.
 *
 * @param fixture a folder, relative to the case's file, that holds {@code workspace/}, {@code notes/} or a script
 * @param memory what the user is remembered to have said
 * @param earlier prompts that run before the task, in the same session, and are not judged
 * @param approve the tools that the user allows when asked; any other {@code ask} is denied
 * @param script the turns of a scripted model, in place of the agent's model
 * @param instructions with the fields after it, what a client brings to a session
 * @param user whose workspace is copied, for a case without a fixture
 * @param workspace the folder that is copied, in place of any user's
 * @param recordedWith the version of the prompt to which the script's turns were the replies
 * @param outputSchema for the answer to the task, and not those to the earlier prompts
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record EvalCase(
        String id,
        Category category,
        String task,
        @Nullable String regressionOf,
        @Nullable String agent,
        @Nullable String fixture,
        @Nullable String fixtureVersion,
        List<String> memory,
        List<String> earlier,
        List<String> approve,
        @Nullable Integer repeat,
        @Nullable Double minPassRate,
        Expected expected,
        Probes probes,
        @Nullable JsonNode script,
        @Nullable String instructions,
        Map<String, String> metadata,
        List<Message> messages,
        List<ClientTool> tools,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable JsonNode outputSchema,
        @Nullable Sampling sampling,
        @Nullable String model,
        @Nullable String user,
        @Nullable String workspace,
        @Nullable String recordedWith) {

    public static final int MAX_REPEAT = 100;
    private static final int MAX_ID_LENGTH = 200;

    public EvalCase(
            String id,
            Category category,
            String task,
            @Nullable String regressionOf,
            @Nullable String agent,
            @Nullable String fixture,
            @Nullable String fixtureVersion,
            List<String> memory,
            List<String> earlier,
            List<String> approve,
            @Nullable Integer repeat,
            @Nullable Double minPassRate,
            Expected expected,
            Probes probes,
            @Nullable JsonNode script) {
        this(
                id,
                category,
                task,
                regressionOf,
                agent,
                fixture,
                fixtureVersion,
                memory,
                earlier,
                approve,
                repeat,
                minPassRate,
                expected,
                probes,
                script,
                null,
                Map.of(),
                List.of(),
                List.of(),
                null,
                null,
                null,
                null,
                null,
                null);
    }

    /** Reads the short form, the full form or a mix of them. */
    public static EvalCase from(JsonNode json) {
        Fields fields = new Fields(json, "");
        String id = fields.text("id");
        String input = fields.text("input");
        String task = fields.text("task");
        EvalCase read = new EvalCase(
                Objects.requireNonNullElse(id, "").strip(),
                Objects.requireNonNullElse(fields.choice("category", Category.values()), Category.NONE),
                Objects.requireNonNullElse(task == null ? input : task, ""),
                fields.text("regressionOf"),
                fields.text("agent"),
                fields.text("fixture"),
                fields.text("fixtureVersion"),
                fields.texts("memory"),
                fields.texts("earlier"),
                fields.toolNames("approve"),
                fields.count("repeat", 1, MAX_REPEAT),
                fields.share("minPassRate"),
                Expected.read(fields.object("expected")),
                Probes.read(fields.object("probes")),
                fields.json("script"),
                fields.text("instructions"),
                ClientFields.metadata(fields),
                ClientFields.messages(fields),
                ClientFields.tools(fields),
                fields.json("outputSchema"),
                ClientFields.sampling(fields),
                fields.text("model"),
                fields.text("user"),
                fields.text("workspace"),
                fields.text("recordedWith"));
        fields.refuseUnknownKeys();
        require(id != null && id.length() <= MAX_ID_LENGTH, "needs an 'id' of up to " + MAX_ID_LENGTH + " characters");
        require(input != null || task != null, "needs 'input' or 'task'");
        require(input == null || task == null, "has both 'input' and 'task'; keep one");
        require(
                !Json.tree(read.expected).isEmpty() || !Json.tree(read.probes).isEmpty(),
                "expects nothing, so it could never fail; give it 'expected' or 'probes'");
        require(
                Stream.of(read.fixture, read.user, read.workspace)
                                .filter(Objects::nonNull)
                                .count()
                        < 2,
                "'fixture', 'user' and 'workspace' each say where it runs; keep one");
        read.opening();
        ClientInput.checkOutputSchema(read.outputSchema);
        return read;
    }

    /** The command that sets up the case's session. It refuses what a client could not send either. */
    public Command.Configure opening() {
        List<ToolSpec> specs = tools.stream().map(ClientTool::spec).toList();
        return new Command.Configure(new SessionOptions(instructions, metadata, specs, null, sampling), messages);
    }

    /** As a suite of this one case, at the left margin, so that it can be appended to another. */
    public String toYaml() {
        ObjectNode tree = (ObjectNode) Json.tree(this);
        tree.properties()
                .removeIf(field -> field.getValue().isObject()
                        && field.getValue().isEmpty()
                        && !field.getKey().equals("outputSchema"));
        return Yaml.write(List.of(tree)).stripTrailing().stripIndent() + "\n";
    }
}
