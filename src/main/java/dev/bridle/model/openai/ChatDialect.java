package dev.bridle.model.openai;

import static dev.bridle.model.wire.Fields.putIfPresent;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.model.ReplyBuilder;
import dev.bridle.model.wire.Decoder;
import dev.bridle.model.wire.Dialect;
import dev.bridle.model.wire.Endpoint;
import dev.bridle.model.wire.JsonWriter;
import dev.bridle.model.wire.Prompt;
import dev.bridle.model.wire.ToolNames;
import dev.bridle.schema.Block;
import dev.bridle.schema.Ids;
import dev.bridle.schema.Json;
import dev.bridle.schema.Message;
import dev.bridle.schema.Role;
import dev.bridle.schema.ToolSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Chat Completions, as OpenAI and the many servers that imitate it take it. */
public final class ChatDialect implements Dialect {
    private static final int MAX_ID_LENGTH = 40;
    private static final int MISTRAL_ID_LENGTH = 9;
    private static final Pattern WANTS_ALL_REASONING = Pattern.compile("(?i)deepseek|kimi");

    @Override
    public String path(String model, boolean streaming) {
        return "/chat/completions";
    }

    @Override
    public String callId(String id, Endpoint endpoint) {
        if (isMistral(endpoint)) {
            return id.matches("[A-Za-z0-9]{9}") ? id : Ids.hash(id).substring(0, MISTRAL_ID_LENGTH);
        }
        return id.length() <= MAX_ID_LENGTH ? id : "call_" + Ids.hash(id);
    }

    @Override
    public @Nullable JsonNode acceptedSchema(JsonNode schema, Prompt prompt) {
        return OpenAi.takesSchema(schema, prompt) && !isDeepSeek(prompt.endpoint()) ? schema : null;
    }

    /** DeepSeek thinks unless it is told not to, and cannot be forced while it does. */
    @Override
    public boolean forcesCalls(Prompt prompt) {
        return !isDeepSeek(prompt.endpoint()) || "none".equals(prompt.reasoningEffort());
    }

    @Override
    public ObjectNode options(Prompt prompt) {
        Endpoint endpoint = prompt.endpoint();
        ObjectNode options = Json.object().put("model", prompt.model()).put("stream", prompt.streaming());
        if (prompt.streaming() && !isMistral(endpoint)) {
            options.putObject("stream_options").put("include_usage", true);
        }
        OpenAi.writeSampling(
                prompt, options, (choice, name) -> choice.putObject("function").put("name", name));
        if (!(OpenAi.hosts(endpoint) && OpenAi.isReasoningModel(prompt.model()))) {
            putIfPresent(options, "stop", prompt.sampling().stop());
        }
        if (prompt.maxOutputTokens() != null) {
            // OpenAI's reasoning models refuse the older name, which is the only one that many other servers know.
            boolean newName = OpenAi.hosts(endpoint) || OpenAi.isReasoningModel(prompt.model());
            options.put(newName ? "max_completion_tokens" : "max_tokens", prompt.maxOutputTokens());
        }
        writeEffort(prompt, options);
        if (isOpenRouter(endpoint) && prompt.model().matches("~?anthropic/.*")) {
            // Claude caches only on request. At the top level, the breakpoint moves on as the history grows.
            options.putObject("cache_control").put("type", "ephemeral");
        }
        if (prompt.responseSchema() != null) {
            options.putObject("response_format")
                    .put("type", "json_schema")
                    .putObject("json_schema")
                    .put("name", "reply")
                    .set("schema", prompt.responseSchema());
        }
        for (ToolSpec tool : prompt.tools()) {
            options.withArrayProperty("tools")
                    .addObject()
                    .put("type", "function")
                    .set("function", OpenAi.function(tool, endpoint));
        }
        return options;
    }

    @Override
    public void writeHistory(Prompt prompt, JsonWriter body) {
        body.array("messages");
        if (!prompt.system().isEmpty()) {
            body.object()
                    .field("role", "system")
                    .field("content", prompt.system())
                    .end();
        }
        List<Message> messages = prompt.messages();
        List<Block> resultImages = new ArrayList<>();
        boolean allReasoning = wantsAllReasoning(prompt);
        for (int i = 0; i < messages.size(); i++) {
            Message message = messages.get(i);
            Role next = i + 1 < messages.size() ? messages.get(i + 1).role() : null;
            switch (message.role()) {
                case ASSISTANT -> writeAssistant(message, allReasoning, body);
                case TOOL -> {
                    writeResult(message, body, resultImages);
                    if (isMistral(prompt.endpoint())
                            && next != Role.TOOL
                            && (next == Role.USER || !resultImages.isEmpty())) {
                        // Mistral refuses a user message straight after a result.
                        writeAssistant(Message.assistant("(results received)"), false, body);
                    }
                    if (next != Role.TOOL && next != Role.USER && !resultImages.isEmpty()) {
                        writeUser(List.of(), body, resultImages);
                    }
                }
                default -> writeUser(message.content(), body, resultImages);
            }
        }
        body.end();
    }

    @Override
    public Decoder decoder(ReplyBuilder reply, ToolNames names) {
        return new ChatDecoder(reply, names);
    }

    private static void writeEffort(Prompt prompt, ObjectNode options) {
        String effort = prompt.reasoningEffort();
        boolean isNone = "none".equals(effort);
        if (isNone && (isDeepSeek(prompt.endpoint()) || prompt.model().matches("deepseek-(flash|pro|v4)[^:]*"))) {
            options.putObject("thinking").put("type", "disabled");
        } else if (effort != null && !isNone && prompt.model().matches("mistral-(small|medium).*")) {
            // These two know no level in between.
            options.put("reasoning_effort", "high");
        } else {
            putIfPresent(options, "reasoning_effort", effort);
        }
    }

    /** DeepSeek and Kimi refuse an earlier reply without the field, even one that had no reasoning. */
    private static boolean wantsAllReasoning(Prompt prompt) {
        Endpoint endpoint = prompt.endpoint();
        boolean refusesField = endpoint.isAt("groq.com") || endpoint.isAt("cerebras.ai");
        return isDeepSeek(endpoint)
                || (!refusesField && WANTS_ALL_REASONING.matcher(prompt.model()).find());
    }

    /** A result holds only text, so its images wait for the user message after the last result. */
    private static void writeResult(Message result, JsonWriter body, List<Block> resultImages) {
        for (Block block : result.content()) {
            if (block instanceof Block.Image) {
                resultImages.add(block);
            }
        }
        String text = result.text();
        body.object()
                .field("role", "tool")
                .field("tool_call_id", String.valueOf(result.toolCallId()))
                .field("content", text.isEmpty() ? "(an image follows)" : text)
                .end();
    }

    private static void writeUser(List<Block> own, JsonWriter body, List<Block> resultImages) {
        List<Block> content = own;
        if (!resultImages.isEmpty()) {
            content = new ArrayList<>(resultImages);
            content.add(0, Block.text("The images that the tools returned:"));
            content.addAll(own);
            resultImages.clear();
        }
        body.object().field("role", "user");
        if (content.stream().noneMatch(Block.Image.class::isInstance)) {
            body.field("content", Block.textOf(content)).end();
            return;
        }
        body.array("content");
        for (Block block : content) {
            if (block instanceof Block.Image image) {
                body.object().field("type", "image_url");
                body.object("image_url")
                        .field("url", OpenAi.dataUrlPrefix(image), image.content())
                        .end()
                        .end();
            } else if (block instanceof Block.Text text) {
                body.object().field("type", "text").field("text", text.text()).end();
            }
        }
        body.end().end();
    }

    private static void writeAssistant(Message message, boolean allReasoning, JsonWriter body) {
        body.object().field("role", "assistant");
        StringBuilder text = new StringBuilder();
        StringBuilder reasoning = new StringBuilder();
        JsonNode opaque = MissingNode.getInstance();
        boolean hasCalls = false;
        for (Block block : message.content()) {
            if (block instanceof Block.Text part) {
                text.append(part.text());
            } else if (block instanceof Block.Reasoning part) {
                reasoning.append(part.text());
                opaque = Objects.requireNonNull(part.opaque());
            } else if (block instanceof Block.ToolCall call) {
                writeCall(call, hasCalls ? body : body.array("tool_calls"));
                hasCalls = true;
            }
        }
        if (hasCalls) {
            body.end();
        }
        if (opaque.has(ChatDecoder.THINKING)) {
            writeThinking(reasoning.toString(), opaque.get(ChatDecoder.THINKING), text.toString(), body);
        } else if (text.isEmpty()) {
            body.field("content", NullNode.getInstance());
        } else {
            body.field("content", text.toString());
        }
        for (String field : List.of(ChatDecoder.DETAILS, ChatDecoder.EXTRA)) {
            if (opaque.has(field)) {
                body.field(field, opaque.get(field));
            }
        }
        // Other servers that send the field want back only the reasoning that led to a call.
        if (allReasoning || (hasCalls && opaque.has(ChatDecoder.REASONING))) {
            body.field(ChatDecoder.REASONING, opaque.has(ChatDecoder.REASONING) ? reasoning.toString() : "");
        }
        body.end();
    }

    /** Mistral's reasoning is a part of the content, and goes back as it came. */
    private static void writeThinking(String reasoning, JsonNode signature, String text, JsonWriter body) {
        body.array("content")
                .object()
                .field("type", "thinking")
                .fields(signature)
                .array("thinking");
        body.object().field("type", "text").field("text", reasoning).end().end().end();
        if (!text.isEmpty()) {
            body.object().field("type", "text").field("text", text).end();
        }
        body.end();
    }

    private static void writeCall(Block.ToolCall call, JsonWriter body) {
        body.object().field("id", call.id()).field("type", "function");
        body.object("function")
                .field("name", call.name())
                .field("arguments", call.inputOrEmpty().toString())
                .end();
        if (call.opaque() != null) {
            body.field(ChatDecoder.EXTRA, call.opaque());
        }
        body.end();
    }

    private static boolean isMistral(Endpoint endpoint) {
        return endpoint.isAt("mistral.ai");
    }

    private static boolean isDeepSeek(Endpoint endpoint) {
        return endpoint.isAt("deepseek.com");
    }

    private static boolean isOpenRouter(Endpoint endpoint) {
        return endpoint.isAt("openrouter.ai") || endpoint.name().equals("openrouter");
    }
}
