package dev.bridle.api.internal.request;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.agent.Command;
import dev.bridle.api.SessionsResource;
import dev.bridle.model.Sampling;
import dev.bridle.schema.Ids;
import dev.bridle.schema.Message;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.ToolSpec;
import dev.bridle.session.Session;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The body of {@code POST /v1/runs}: a prompt, and either a session's id or the fields of a new one. */
public record RunRequest(
        String text,
        @Nullable List<JsonNode> blocks,
        @Nullable String id,
        @Nullable String sessionId,
        @JsonProperty("wait") @Nullable Double waitSeconds,
        @Nullable String agent,
        @Nullable String model,
        @Nullable Integer maxTurns,
        @Nullable String title,
        @Nullable String instructions,
        @Nullable Map<String, String> metadata,
        @Nullable List<ToolSpec> tools,
        @Nullable JsonNode outputSchema,
        @Nullable Sampling sampling,
        @Nullable List<Message> messages) {
    private static final double USUAL_WAIT = 300;

    /** Whether it asks for what this session does not have. A client may name the session's own agent each time. */
    public boolean differsFrom(Session session) {
        return Stream.of(instructions, tools, sampling, messages).anyMatch(Objects::nonNull)
                || differs(agent, session.agent())
                || differs(model, session.model())
                || differs(maxTurns, session.maxTurns())
                || differs(title, session.title())
                || differs(metadata, session.metadata());
    }

    public Duration timeout() {
        return QueryNumbers.waitOf(Objects.requireNonNullElse(waitSeconds, USUAL_WAIT));
    }

    /** It always has an id, by which its run is found. */
    public Command.Prompt prompt() {
        try {
            return Command.Prompt.fromJson(
                    text, blocks, id == null ? Ids.random("msg") : id, sessionId == null ? null : outputSchema);
        } catch (IllegalArgumentException e) {
            throw Rejected.badInput(String.valueOf(e.getMessage()));
        }
    }

    public SessionsResource.Creation creation() {
        return new SessionsResource.Creation(
                agent, model, maxTurns, title, instructions, metadata, tools, outputSchema, sampling, messages);
    }

    private static boolean differs(@Nullable Object given, @Nullable Object actual) {
        return given != null && !given.equals(actual);
    }
}
