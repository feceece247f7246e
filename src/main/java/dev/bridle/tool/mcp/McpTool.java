package dev.bridle.tool.mcp;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.schema.Block;
import dev.bridle.schema.Ids;
import dev.bridle.schema.Json;
import dev.bridle.schema.ToolSpec;
import dev.bridle.tool.Tool;
import dev.bridle.tool.ToolContext;
import dev.bridle.tool.ToolResult;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import reactor.adapter.JdkFlowAdapter;
import reactor.core.publisher.Mono;

/** A server's tool, as {@code SERVER__TOOL}. A server's claim that a tool only reads is not trusted. */
record McpTool(McpServer server, String remoteName, ToolSpec spec) implements Tool {
    /** The longest name, and the image types, that every vendor takes. */
    private static final int MAX_NAME_CHARS = 64;

    private static final Set<String> IMAGE_TYPES = Set.of("image/png", "image/jpeg", "image/gif", "image/webp");

    static McpTool of(McpServer server, McpSchema.Tool tool) {
        JsonNode schema = Json.object().put("type", "object");
        if (tool.inputSchema() != null && !tool.inputSchema().isEmpty()) {
            schema = Json.tree(tool.inputSchema());
        }
        return new McpTool(
                server,
                tool.name(),
                new ToolSpec(
                        nameOf(server.name(), tool.name()),
                        Objects.requireNonNullElse(tool.description(), ""),
                        schema));
    }

    /** A name that had to change ends in a hash of the original, so that two tools never share one. */
    static String nameOf(String server, String tool) {
        String name = server + "__" + tool;
        String safe = name.replaceAll("[^A-Za-z0-9_-]", "_");
        if (safe.equals(name) && name.length() <= MAX_NAME_CHARS) {
            return name;
        }
        String suffix = "_" + Ids.hash(tool).substring(0, 6);
        return safe.substring(0, Math.min(safe.length(), MAX_NAME_CHARS - suffix.length())) + suffix;
    }

    @Override
    public Uni<ToolResult> call(JsonNode input, ToolContext context) {
        Map<String, Object> arguments = Json.MAPPER.convertValue(input, new TypeReference<Map<String, Object>>() {});
        Mono<ToolResult> result = Mono.defer(() -> server.call(remoteName, arguments, context.output()))
                .map(McpTool::resultOf)
                .onErrorResume(failure -> Mono.just(errorOf(failure)));
        return Uni.createFrom().publisher(JdkFlowAdapter.publisherToFlowPublisher(result));
    }

    private ToolResult errorOf(Throwable failure) {
        String what =
                failure instanceof McpError ? "refused the call" : "gave no answer, so the call's effect is unknown";
        return ToolResult.error("MCP server %s %s: %s".formatted(server.name(), what, Connection.causeOf(failure)));
    }

    private static ToolResult resultOf(McpSchema.CallToolResult result) {
        List<String> texts = new ArrayList<>();
        List<Block> images = new ArrayList<>();
        for (McpSchema.Content content : Objects.requireNonNullElse(result.content(), List.<McpSchema.Content>of())) {
            if (content instanceof McpSchema.ImageContent image && IMAGE_TYPES.contains(image.mimeType())) {
                images.add(Block.image(image.mimeType(), image.data()));
            } else {
                texts.add(textOf(content));
            }
        }
        if (texts.isEmpty()) {
            Object structured = result.structuredContent();
            texts.add(structured != null ? Json.write(structured) : images.isEmpty() ? "(no output)" : "(image)");
        }
        return new ToolResult(String.join("\n", texts), images, Boolean.TRUE.equals(result.isError()), null, null);
    }

    private static String textOf(McpSchema.Content content) {
        if (content instanceof McpSchema.TextContent text) {
            return text.text();
        }
        if (content instanceof McpSchema.ResourceLink link) {
            return "[resource %s: %s]".formatted(link.uri(), link.name());
        }
        if (content instanceof McpSchema.EmbeddedResource embedded) {
            return embedded.resource() instanceof McpSchema.TextResourceContents resource
                    ? "[resource %s]\n%s".formatted(resource.uri(), resource.text())
                    : "[resource %s: binary, not shown]"
                            .formatted(embedded.resource().uri());
        }
        return "[%s: not shown]".formatted(content.type());
    }
}
