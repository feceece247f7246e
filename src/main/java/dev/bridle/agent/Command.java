package dev.bridle.agent;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.bridle.schema.Block;
import dev.bridle.schema.Json;
import dev.bridle.schema.Rejected;
import dev.bridle.tool.Decision;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a client asks of a session. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Command.Prompt.class, name = "prompt"),
    @JsonSubTypes.Type(value = Command.Steer.class, name = "steer"),
    @JsonSubTypes.Type(value = Command.Approve.class, name = "approve"),
    @JsonSubTypes.Type(value = Command.Cancel.class, name = "cancel"),
    @JsonSubTypes.Type(value = Command.Withdraw.class, name = "withdraw")
})
public sealed interface Command {
    int MAX_BYTES = 16 << 20;
    int MAX_ID_LENGTH = 200;
    Pattern IMAGE_TYPE = Pattern.compile("image/(png|jpeg|gif|webp)");
    Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]++={0,2}");

    /** Starts a run, or queues behind the current one. An {@code id} seen before is ignored. */
    record Prompt(
            String text,
            @Nullable List<Block> blocks,
            @Nullable String id) implements Command {
        public Prompt {
            checkMessage(text, blocks, id);
        }

        public static Prompt of(String text) {
            return new Prompt(text, null, null);
        }
    }

    /** Joins the current run before its next model call; with no run, it is a prompt. */
    record Steer(
            String text,
            @Nullable List<Block> blocks,
            @Nullable String id) implements Command {
        public Steer {
            checkMessage(text, blocks, id);
        }
    }

    /** Answers an {@code ask}. With {@code always}, like calls are allowed for the rest of the session. */
    record Approve(
            String callId, Decision decision, @Nullable String reason, boolean always) implements Command {
        public Approve {
            require(callId != null, "'callId' is missing");
            require(decision == Decision.ALLOW || decision == Decision.DENY, "'decision' must be allow or deny");
            require(!always || decision == Decision.ALLOW, "'always' goes with allow only");
        }
    }

    record Cancel() implements Command {}

    /** Takes a message out of the queue. */
    record Withdraw(String id) implements Command {
        public Withdraw {
            require(id != null, "'id' is missing");
        }
    }

    static Command parse(String json) {
        try {
            return Json.read(json, Command.class);
        } catch (Rejected e) {
            throw bad(e.failure().message());
        }
    }

    static Rejected bad(String why) {
        return new Rejected(Rejected.Kind.BAD_INPUT, "BAD_COMMAND", "Bad command: " + why);
    }

    private static void checkMessage(@Nullable String text, @Nullable List<Block> blocks, @Nullable String id) {
        List<Block> images = blocks == null ? List.of() : blocks;
        require(text != null && !(text.isBlank() && images.isEmpty()), "'text' is missing or empty");
        require(
                id == null || (!id.isEmpty() && id.length() <= MAX_ID_LENGTH),
                "'id' must have 1 to " + MAX_ID_LENGTH + " characters");
        for (Block block : images) {
            require(
                    block instanceof Block.Image image
                            && IMAGE_TYPE.matcher(image.mediaType()).matches()
                            && BASE64.matcher(image.data()).matches(),
                    "'blocks' holds only PNG, JPEG, GIF or WebP images, in Base64");
        }
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
