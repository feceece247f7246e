package dev.bridle.schema;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.POJONode;
import dev.bridle.schema.internal.Content;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One piece of a message. {@code opaque} is a signature or the like, which goes back unchanged to {@code provider} and
 * to no other.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Block.Text.class, name = "text"),
    @JsonSubTypes.Type(value = Block.Reasoning.class, name = "reasoning"),
    @JsonSubTypes.Type(value = Block.Image.class, name = "image"),
    @JsonSubTypes.Type(value = Block.ToolCall.class, name = "tool_call")
})
public sealed interface Block {

    record Text(
            String text,
            @Nullable String provider,
            @Nullable JsonNode opaque) implements Block {
        public Text {
            Objects.requireNonNull(text, "a text block needs 'text'");
        }
    }

    record Reasoning(
            String text,
            @Nullable String provider,
            @Nullable JsonNode opaque) implements Block {
        public Reasoning {
            Objects.requireNonNull(text, "a reasoning block needs 'text'");
        }
    }

    /**
     * An image, with its bytes in Base64. A large one that a session has stored stays in the database, and {@link
     * #data} reads it from there each time, which blocks.
     *
     * @param content the same Base64, which Bridle's own adapters stream
     */
    record Image(String mediaType, String data, @JsonIgnore Content content) implements Block {
        public Image {
            Objects.requireNonNull(mediaType, "an image block needs 'mediaType'");
        }

        public Image(String mediaType, String data) {
            this(mediaType, data, Content.of(Objects.requireNonNull(data, "an image block needs 'data'")));
        }

        /** Only the store can put a content into a tree: no JSON text gives one. */
        @JsonCreator
        static Image fromJson(
                @JsonProperty("mediaType") String mediaType, @JsonProperty("data") @Nullable JsonNode data) {
            if (data instanceof POJONode node && node.getPojo() instanceof Content stored) {
                return new Image(mediaType, "", stored);
            }
            if (data == null || !data.isTextual()) {
                throw new IllegalArgumentException("an image block needs 'data', as text in quotes");
            }
            return new Image(mediaType, data.textValue());
        }

        @JsonValue
        Written toJson() {
            return new Written(mediaType, content);
        }

        private record Written(String mediaType, Content data) {}

        @Override
        public String data() {
            return content.text();
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Image image
                    && mediaType.equals(image.mediaType)
                    && content.hash().equals(image.content.hash());
        }

        @Override
        public int hashCode() {
            return Objects.hash(mediaType, content.length());
        }

        @Override
        public String toString() {
            return "Image[mediaType=" + mediaType + ", " + content.length() + " characters]";
        }
    }

    /** A call has {@code input}, or {@code rawInput} and {@code error} when its arguments are not JSON. */
    record ToolCall(
            String id,
            String name,
            @Nullable JsonNode input,
            @Nullable String rawInput,
            @Nullable Failure error,
            @Nullable String provider,
            @Nullable JsonNode opaque)
            implements Block {
        public ToolCall {
            Objects.requireNonNull(id, "a tool_call block needs 'id'");
            Objects.requireNonNull(name, "a tool_call block needs 'name'");
        }

        public JsonNode inputOrEmpty() {
            return input == null ? Json.object() : input;
        }
    }

    static Text text(String text) {
        return new Text(text, null, null);
    }

    static Reasoning reasoning(String text) {
        return new Reasoning(text, null, null);
    }

    static Image image(String mediaType, String base64) {
        return new Image(mediaType, base64);
    }

    static ToolCall toolCall(String id, String name, JsonNode input) {
        return new ToolCall(id, name, input, null, null, null, null);
    }

    static ToolCall brokenToolCall(String id, String name, String rawInput, String error) {
        return new ToolCall(id, name, null, rawInput, new Failure("MODEL_BAD_RESPONSE", error), null, null);
    }

    static <T extends Block> List<T> only(Class<T> kind, List<Block> blocks) {
        // Not a stream: each turn asks this of every message so far.
        List<T> found = new ArrayList<>();
        for (Block block : blocks) {
            if (kind.isInstance(block)) {
                found.add(kind.cast(block));
            }
        }
        return List.copyOf(found);
    }

    /** The text blocks, joined. */
    static String textOf(List<Block> blocks) {
        if (blocks.size() == 1 && blocks.get(0) instanceof Text single) {
            return single.text();
        }
        return String.join("", only(Text.class, blocks).stream().map(Text::text).toList());
    }
}
