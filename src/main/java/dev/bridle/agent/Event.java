package dev.bridle.agent;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.context.PromptVersion;
import dev.bridle.schema.Block;
import dev.bridle.schema.Failure;
import dev.bridle.schema.Message;
import dev.bridle.schema.StopReason;
import dev.bridle.schema.TokenUsage;
import dev.bridle.schema.internal.Attachment;
import dev.bridle.tool.Decision;
import dev.bridle.tool.ToolResult.Passage;
import dev.bridle.tool.internal.WaitingTool;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a session's log holds. This is a stored format: fields may be added, and none is renamed or removed. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(Event.SessionConfigured.class),
    @JsonSubTypes.Type(Event.MessagesAdded.class),
    @JsonSubTypes.Type(Event.Delegated.class),
    @JsonSubTypes.Type(Event.PromptQueued.class),
    @JsonSubTypes.Type(Event.SteerQueued.class),
    @JsonSubTypes.Type(Event.RetryQueued.class),
    @JsonSubTypes.Type(Event.CompactQueued.class),
    @JsonSubTypes.Type(Event.Withdrawn.class),
    @JsonSubTypes.Type(Event.CancelRequested.class),
    @JsonSubTypes.Type(Event.RunStart.class),
    @JsonSubTypes.Type(Event.ContextBuilt.class),
    @JsonSubTypes.Type(Event.UserMessage.class),
    @JsonSubTypes.Type(Event.Notice.class),
    @JsonSubTypes.Type(Event.ModelRetry.class),
    @JsonSubTypes.Type(Event.AssistantMessage.class),
    @JsonSubTypes.Type(Event.PermissionDecision.class),
    @JsonSubTypes.Type(Event.ToolStart.class),
    @JsonSubTypes.Type(Event.ToolWaiting.class),
    @JsonSubTypes.Type(Event.ToolAnswered.class),
    @JsonSubTypes.Type(Event.ToolResult.class),
    @JsonSubTypes.Type(Event.Compaction.class),
    @JsonSubTypes.Type(Event.RunEnd.class)
})
public sealed interface Event {

    /** The event's {@code type} in JSON. */
    default String type() {
        return getClass().getAnnotation(JsonTypeName.class).value();
    }

    /** A user's words, accepted and not yet in the history. */
    sealed interface Queued extends Event {
        String id();

        String text();

        @Nullable
        List<Block> blocks();

        @Nullable
        TraceOrigin origin();

        default @Nullable List<Attachment> files() {
            return null;
        }
    }

    /** These options replace the session's, from its next run on. */
    @JsonTypeName("session_configured")
    record SessionConfigured(SessionOptions options) implements Event {}

    /** Earlier history that a client brought. It starts no run. */
    @JsonTypeName("messages_added")
    record MessagesAdded(List<Message> messages) implements Event {}

    /** The first event of a sub-agent's session. */
    @JsonTypeName("delegated")
    record Delegated(String parentSessionId, String parentRunId, String callId, Inheritance inherits)
            implements Event {}

    /**
     * What a sub-agent takes over from the agents above it.
     *
     * @param depth how many they are
     * @param deny their lists of deny rules
     * @param tokens with {@code cost}, what they have used of the budget
     * @param traceparent the span of the call
     */
    record Inheritance(
            int depth,
            List<String> deny,
            long tokens,
            double cost,
            @Nullable String traceparent) {
        public static final Inheritance NONE = new Inheritance(0, List.of(), 0, 0, null);

        public Inheritance {
            if (depth < 0 || tokens < 0 || cost < 0) {
                throw new IllegalArgumentException("'depth', 'tokens' and 'cost' cannot be negative");
            }
            deny = List.copyOf(deny);
        }
    }

    @JsonTypeName("prompt_queued")
    record PromptQueued(
            String id,
            String text,
            @Nullable List<Block> blocks,
            @Nullable TraceOrigin origin,
            @Nullable JsonNode outputSchema,
            @Nullable List<Attachment> files)
            implements Queued {
        public PromptQueued(String id, String text, @Nullable List<Block> blocks, @Nullable TraceOrigin origin) {
            this(id, text, blocks, origin, null, null);
        }
    }

    /** A run on the history as it is, with no new message. */
    sealed interface Wordless extends Queued {
        @Override
        default String text() {
            return "";
        }

        @Override
        default @Nullable List<Block> blocks() {
            return null;
        }
    }

    @JsonTypeName("retry_queued")
    record RetryQueued(String id, @Nullable TraceOrigin origin) implements Wordless {}

    @JsonTypeName("compact_queued")
    record CompactQueued(String id, @Nullable TraceOrigin origin) implements Wordless {}

    @JsonTypeName("steer_queued")
    record SteerQueued(
            String id,
            String text,
            @Nullable List<Block> blocks,
            @Nullable TraceOrigin origin,
            @Nullable List<Attachment> files)
            implements Queued {
        public SteerQueued(String id, String text, @Nullable List<Block> blocks, @Nullable TraceOrigin origin) {
            this(id, text, blocks, origin, null);
        }
    }

    /** These queued messages will not run; with {@code grants}, the session-wide approvals are void too. */
    @JsonTypeName("withdrawn")
    record Withdrawn(List<String> ids, boolean grants) implements Event {}

    @JsonTypeName("cancel_requested")
    record CancelRequested(@Nullable String by) implements Event {}

    /**
     * {@code spanId} and {@code sampled} let whichever process ends the run emit its root span. {@code retryId} is that of
     * the {@code retry_queued} which it serves, and {@code compactId} that of the {@code compact_queued}.
     */
    @JsonTypeName("run_start")
    record RunStart(
            String traceId,
            String spanId,
            boolean sampled,
            @Nullable TraceOrigin origin,
            String agent,
            Fingerprint fingerprint,
            @Nullable PromptVersion promptVersion,
            @Nullable String retrieverVersion,
            int maxTurns,
            @Nullable Map<String, String> metadata,
            @Nullable JsonNode outputSchema,
            @Nullable String retryId,
            @Nullable String compactId)
            implements Event {
        public RunStart(
                String traceId,
                String spanId,
                boolean sampled,
                @Nullable TraceOrigin origin,
                String agent,
                Fingerprint fingerprint,
                @Nullable PromptVersion promptVersion,
                @Nullable String retrieverVersion,
                int maxTurns) {
            this(
                    traceId,
                    spanId,
                    sampled,
                    origin,
                    agent,
                    fingerprint,
                    promptVersion,
                    retrieverVersion,
                    maxTurns,
                    null,
                    null,
                    null,
                    null);
        }

        /** Present when the run has no request of its own. */
        public @Nullable String wordlessId() {
            return retryId == null ? compactId : retryId;
        }
    }

    /**
     * The texts, and the tool specs as a JSON list, are stored once under these hashes. {@code newPrefix} is set when they
     * replace those of the session's earlier runs. A {@code smallModel} is shown fewer tools, and a typed answer's schema
     * only after it has answered in words.
     */
    @JsonTypeName("context_built")
    record ContextBuilt(
            List<Part> parts,
            String toolsHash,
            long toolsTokens,
            int windowTokens,
            @Nullable Boolean newPrefix,
            @Nullable Boolean smallModel)
            implements Event {
        public ContextBuilt(List<Part> parts, String toolsHash, long toolsTokens, int windowTokens) {
            this(parts, toolsHash, toolsTokens, windowTokens, null, null);
        }

        public record Part(String name, long tokens, String hash) {}

        /** The hashes of every part, and of the tool specs. */
        public List<String> hashes() {
            return Stream.concat(parts.stream().map(Part::hash), Stream.of(toolsHash))
                    .distinct()
                    .toList();
        }

        public long tokens() {
            return toolsTokens + parts.stream().mapToLong(Part::tokens).sum();
        }
    }

    @JsonTypeName("user_message")
    record UserMessage(
            String id,
            String text,
            @Nullable List<Block> blocks,
            @Nullable List<Attachment> files) implements Event {
        public UserMessage(String id, String text, @Nullable List<Block> blocks) {
            this(id, text, blocks, null);
        }
    }

    /** Something that Bridle itself tells the model, at this place in the history. {@code paths} are the files that it is about. */
    @JsonTypeName("notice")
    record Notice(String topic, String text, @Nullable List<String> paths) implements Event {
        /** Says where the files of the messages before it were saved. */
        public static final String ATTACHMENTS = "attachments";

        public Notice(String topic, String text) {
            this(topic, text, null);
        }
    }

    @JsonTypeName("model_retry")
    record ModelRetry(String model, Failure error) implements Event {}

    /** {@code contextTokens} is the size of the request, by the provider's figure or Bridle's, whichever is higher. */
    @JsonTypeName("assistant_message")
    record AssistantMessage(
            List<Block> content,
            StopReason stopReason,
            String model,
            @Nullable TokenUsage usage,
            @Nullable Double cost,
            @Nullable Failure error,
            @Nullable Long contextTokens,
            @Nullable Long firstChunkMillis)
            implements Event {}

    /**
     * {@code by} is the user who answered; absent, the policy decided. On an {@code ask}, {@code grants} are the rules
     * that "always" would add; on an {@code allow}, those that it did add. An {@code ask} to write a file has its {@code diff}.
     */
    @JsonTypeName("permission_decision")
    record PermissionDecision(
            String callId,
            String name,
            JsonNode input,
            Decision decision,
            String reason,
            @Nullable String by,
            @Nullable List<String> grants,
            @Nullable Instant expiresAt,
            @Nullable String diff)
            implements Event {
        public PermissionDecision(
                String callId,
                String name,
                JsonNode input,
                Decision decision,
                String reason,
                @Nullable String by,
                @Nullable List<String> grants,
                @Nullable Instant expiresAt) {
            this(callId, name, input, decision, reason, by, grants, expiresAt, null);
        }
    }

    @JsonTypeName("tool_start")
    record ToolStart(String callId, String name, JsonNode input) implements Event {}

    /**
     * The call's result comes from outside. {@code sessionId} is a sub-agent's. With {@code state}, a tool of the server's
     * has a question, which is {@code input}, and goes on after the answer.
     */
    @JsonTypeName("tool_waiting")
    record ToolWaiting(
            String callId,
            String name,
            JsonNode input,
            WaitingTool.Kind kind,
            @Nullable String sessionId,
            @Nullable Instant expiresAt,
            @Nullable String state,
            @Nullable Inheritance inherits)
            implements Event {}

    /** The client has answered a tool's question, and the call starts again. */
    @JsonTypeName("tool_answered")
    record ToolAnswered(String callId, String content, boolean isError) implements Event {}

    /** {@code usage} and {@code cost} are those of a sub-agent's run. */
    @JsonTypeName("tool_result")
    record ToolResult(
            String callId,
            String name,
            String content,
            @Nullable List<Block> blocks,
            boolean isError,
            @Nullable Long fullChars,
            @Nullable List<Passage> passages,
            @Nullable TokenUsage usage,
            @Nullable Double cost)
            implements Event {
        public ToolResult(
                String callId,
                String name,
                String content,
                @Nullable List<Block> blocks,
                boolean isError,
                @Nullable Long fullChars,
                @Nullable List<Passage> passages) {
            this(callId, name, content, blocks, isError, fullChars, passages, null, null);
        }
    }

    @JsonTypeName("compaction")
    record Compaction(
            long tokensBefore,
            long tokensAfter,
            String summary,
            long throughSeq,
            @Nullable TokenUsage usage,
            @Nullable Double cost)
            implements Event {}

    /**
     * {@code citations} are the retrieved sources that the answer names; absent when the run retrieved nothing.
     * {@code output} is the final answer as JSON that the run's schema accepts. {@code findings} are short codes
     * for what went wrong on the way.
     */
    @JsonTypeName("run_end")
    record RunEnd(
            RunStop stopReason,
            String text,
            @Nullable TokenUsage usage,
            @Nullable Double cost,
            @Nullable Failure error,
            @Nullable List<String> citations,
            @Nullable JsonNode output,
            @Nullable List<String> findings)
            implements Event {
        public RunEnd(
                RunStop stopReason,
                String text,
                @Nullable TokenUsage usage,
                @Nullable Double cost,
                @Nullable Failure error,
                @Nullable List<String> citations) {
            this(stopReason, text, usage, cost, error, citations, null, null);
        }
    }
}
