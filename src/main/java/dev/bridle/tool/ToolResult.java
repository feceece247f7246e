package dev.bridle.tool;

import dev.bridle.schema.Block;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a call gives back to the model.
 *
 * @param blocks images
 * @param fullChars how long the output was before it was cut; absent when it is whole
 * @param passages what a retrieval chose; absent for any other call
 */
public record ToolResult(
        String content,
        List<Block> blocks,
        boolean isError,
        @Nullable Long fullChars,
        @Nullable List<Passage> passages) {

    /** A retrieved passage and the file that it is from. */
    public record Passage(String id, String source) {}

    public static ToolResult of(String content) {
        return new ToolResult(content, List.of(), false, null, null);
    }

    public static ToolResult error(String content) {
        return new ToolResult(content, List.of(), true, null, null);
    }
}
