package dev.bridle.model.tags;

import dev.bridle.model.ModelRequest;
import dev.bridle.schema.Block;
import dev.bridle.schema.Json;
import dev.bridle.schema.Message;
import dev.bridle.schema.Role;
import dev.bridle.schema.ToolSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Rewrites a request for a model without native tools: tools go into the prompt, calls and results into text. */
public final class TextTools {
    private static final String INSTRUCTIONS = """
            # Tools

            You can call these tools. Each line describes one, with the JSON Schema of its arguments:
            <tools>
            %s
            </tools>

            To call a tool, write its name and arguments as JSON between tags, once for each call:
            <tool_call>{"name": "TOOL_NAME", "arguments": {"ARGUMENT": "VALUE"}}</tool_call>
            Then stop. The results come in the next message, between <tool_response> tags.""";

    private TextTools() {}

    public static ModelRequest rewrite(ModelRequest request) {
        List<Message> messages = new ArrayList<>();
        Map<String, String> callNames = new HashMap<>();
        for (Message message : request.messages()) {
            message.toolCalls().forEach(call -> callNames.put(call.id(), call.name()));
            if (message.role() == Role.TOOL) {
                messages.add(result(message, callNames.getOrDefault(message.toolCallId(), "")));
            } else {
                List<Block> content = message.content().stream()
                        .map(block -> block instanceof Block.ToolCall call ? written(call) : block)
                        .toList();
                messages.add(new Message(message.role(), content, null, false));
            }
        }
        if (!request.tools().isEmpty()) {
            String tools = request.tools().stream().map(TextTools::described).collect(Collectors.joining("\n"));
            messages.add(Message.system(INSTRUCTIONS.formatted(tools)));
        }
        return new ModelRequest(
                request.model(),
                messages,
                List.of(),
                request.temperature(),
                request.maxOutputTokens(),
                request.parent());
    }

    private static String described(ToolSpec tool) {
        return Json.object()
                .put("name", tool.name())
                .put("description", tool.description())
                .set("parameters", tool.inputSchema())
                .toString();
    }

    private static Block written(Block.ToolCall call) {
        return Block.text("<tool_call>" + Json.object().put("name", call.name()).set("arguments", call.inputOrEmpty())
                + "</tool_call>");
    }

    /** A result cannot close its own tag, and so pass what follows off as the user's words. */
    private static Message result(Message result, String tool) {
        String text = result.text().replace("</tool_response", "<\\/tool_response");
        String heading = tool + (result.isError() ? " failed:" : " returned:");
        List<Block> content = new ArrayList<>();
        content.add(Block.text("<tool_response>\n" + heading + "\n" + text + "\n</tool_response>"));
        content.addAll(Block.only(Block.Image.class, result.content()));
        return Message.user(content);
    }
}
