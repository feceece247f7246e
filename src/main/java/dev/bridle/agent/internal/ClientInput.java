package dev.bridle.agent.internal;

import static dev.bridle.schema.internal.Rejections.require;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.agent.Command;
import dev.bridle.agent.SessionOptions;
import dev.bridle.model.Sampling;
import dev.bridle.schema.Block;
import dev.bridle.schema.Json;
import dev.bridle.schema.Message;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.Role;
import dev.bridle.schema.ToolSpec;
import dev.bridle.schema.internal.JsonSchemas;
import dev.bridle.tool.Toolbox;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The limits of what a client may bring. A breach is {@link Rejected}, with the name of the field. */
public final class ClientInput {
    public static final int MAX_CONTEXT = 200_000;

    private static final int MAX_INSTRUCTIONS = 200_000;
    private static final int MAX_METADATA_KEYS = 50;
    private static final int MAX_METADATA_CHARS = 4_000;
    private static final int MAX_TOOLS = 200;
    private static final int MAX_TOOLS_CHARS = 1_000_000;
    private static final int MAX_MESSAGES = 10_000;
    /** What every vendor takes. */
    private static final Pattern TOOL_NAME = Pattern.compile("[A-Za-z0-9_-]{1,64}");

    private ClientInput() {}

    public static void check(SessionOptions options) {
        require(
                options.instructions() == null || options.instructions().length() <= MAX_INSTRUCTIONS,
                "'instructions' holds " + MAX_INSTRUCTIONS + " characters at most");
        require(
                options.context() == null || options.context().length() <= MAX_CONTEXT,
                "'context' holds " + MAX_CONTEXT + " characters at most");
        Map<String, String> metadata = Objects.requireNonNullElse(options.metadata(), Map.of());
        require(metadata.values().stream().allMatch(Objects::nonNull), "'metadata' holds only strings");
        require(
                metadata.size() <= MAX_METADATA_KEYS && Json.write(metadata).length() <= MAX_METADATA_CHARS,
                "'metadata' holds " + MAX_METADATA_KEYS + " keys and " + MAX_METADATA_CHARS + " characters at most");
        checkTools(Objects.requireNonNullElse(options.tools(), List.of()));
        checkOutputSchema(options.outputSchema());
        checkSampling(Objects.requireNonNullElse(options.sampling(), Sampling.DEFAULTS));
    }

    public static void checkSampling(Sampling sampling) {
        Double temperature = sampling.temperature();
        require(temperature == null || (temperature >= 0 && temperature <= 2), "'temperature' must be from 0 to 2");
        require(
                sampling.topP() == null || (sampling.topP() >= 0 && sampling.topP() <= 1),
                "'topP' must be from 0 to 1");
        require(
                sampling.maxOutputTokens() == null || sampling.maxOutputTokens() > 0,
                "'maxOutputTokens' must be at least 1");
    }

    public static void checkOutputSchema(@Nullable JsonNode schema) {
        if (schema != null) {
            JsonSchemas.check("'outputSchema'", schema);
        }
    }

    /** Refuses a tool of the client's that has the name of one of the agent's. */
    public static void checkNames(SessionOptions options, Toolbox agents) {
        for (ToolSpec tool : Objects.requireNonNullElse(options.tools(), List.<ToolSpec>of())) {
            require(
                    agents.find(tool.name()).isEmpty(),
                    "'tools': the agent has a tool named '" + tool.name()
                            + "' already; rename yours, or use an agent without it");
        }
    }

    /** Each block must be where vendors take it, and each result must answer an earlier call. */
    public static void checkMessages(List<Message> messages) {
        Set<String> calls = new HashSet<>();
        for (int i = 0; i < messages.size(); i++) {
            Message message = messages.get(i);
            require(message != null, "'messages' has an empty entry");
            String place = "messages[" + i + "]: ";
            require(
                    message.role() != Role.TOOL || calls.contains(message.toolCallId()),
                    place + "'toolCallId' names no tool_call of an earlier message");
            for (Block block : message.content()) {
                if (block instanceof Block.Image image) {
                    require(
                            message.role() == Role.USER || message.role() == Role.TOOL,
                            place + "only a user or tool message holds images");
                    require(isImage(image), place + "an image is PNG, JPEG, GIF or WebP, in Base64");
                } else if (block instanceof Block.ToolCall call) {
                    require(message.role() == Role.ASSISTANT, place + "only an assistant message holds tool calls");
                    calls.add(call.id());
                }
            }
        }
    }

    /** A history stays for good, so each of its calls must also have its one result, right after it. */
    public static void checkHistory(List<Message> messages) {
        require(messages.size() <= MAX_MESSAGES, "'messages' holds " + MAX_MESSAGES + " at most");
        checkMessages(messages);
        Set<String> open = new LinkedHashSet<>();
        for (int i = 0; i < messages.size(); i++) {
            Message message = messages.get(i);
            require(
                    message.role() == Role.TOOL ? open.remove(message.toolCallId()) : open.isEmpty(),
                    "messages[" + i + "]: each tool_call needs one tool message, right after it");
            message.toolCalls().forEach(call -> open.add(call.id()));
        }
        require(open.isEmpty(), "'messages' lacks the result of " + String.join(", ", open));
    }

    public static boolean isImage(Block block) {
        return block instanceof Block.Image image
                && Command.IMAGE_TYPE.matcher(image.mediaType()).matches()
                && Command.BASE64.matcher(image.data()).matches();
    }

    public static void checkTools(List<ToolSpec> tools) {
        require(
                tools.size() <= MAX_TOOLS && Json.write(tools).length() <= MAX_TOOLS_CHARS,
                "'tools' holds " + MAX_TOOLS + " tools and " + MAX_TOOLS_CHARS + " characters at most");
        Set<String> names = new HashSet<>();
        for (int i = 0; i < tools.size(); i++) {
            ToolSpec tool = tools.get(i);
            require(tool != null, "'tools' has an empty entry");
            require(
                    TOOL_NAME.matcher(tool.name()).matches(),
                    "'tools[" + i + "].name' is up to 64 letters, digits, '-' and '_'");
            require(names.add(tool.name()), "two tools are named '" + tool.name() + "'");
            String place = "'tools[" + i + "].inputSchema'";
            JsonSchemas.check(place, tool.inputSchema());
            JsonNode type = tool.inputSchema().path("type");
            require(!type.isTextual() || type.asText().equals("object"), place + " must have the type 'object'");
        }
    }
}
