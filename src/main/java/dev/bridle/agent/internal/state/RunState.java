package dev.bridle.agent.internal.state;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.agent.Event;
import dev.bridle.agent.SessionOptions;
import dev.bridle.model.ModelErrorCode;
import dev.bridle.schema.Block;
import dev.bridle.schema.Ids;
import dev.bridle.schema.TokenUsage;
import dev.bridle.tool.Decision;
import dev.bridle.tool.internal.ExitCodes;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The fold of one run's events. */
public final class RunState {
    public static final String OUTPUT_INVALID = "output_invalid";

    /** Decides for a {@code context_built} that does not say whether its model is small. */
    private static final int SMALL_WINDOW = 64_000;

    private static final String NO_TOOLS = Ids.hash("[]");
    private static final Set<String> CORRECTION_TOPICS = Set.of("repeated_call", "empty_reply", OUTPUT_INVALID);

    private final String id;
    private final Event.RunStart start;
    private final SessionOptions options;
    private final Instant startedAt;
    private final Map<String, CallState> calls = new LinkedHashMap<>();
    private final Map<String, Integer> noticesSinceResults = new HashMap<>();
    private final Set<CallState> open = new LinkedHashSet<>();
    private final Repetition repetition = new Repetition();
    private final Set<String> findings = new TreeSet<>();
    private boolean withholdsSchema;
    private boolean hasRequest;
    private boolean hasResults;
    private boolean cancelRequested;
    private int turns;
    private String lastText = "";
    private @Nullable TokenUsage usage;
    private @Nullable Double cost;
    private Event.@Nullable AssistantMessage reply;
    private @Nullable Set<String> sources;
    private boolean overflowed;
    private boolean compacted;

    public RunState(
            String id, Event.RunStart start, SessionOptions options, Instant startedAt, boolean cancelRequested) {
        this.id = id;
        this.start = start;
        this.options = options;
        this.startedAt = startedAt;
        this.cancelRequested = cancelRequested;
    }

    public String id() {
        return id;
    }

    public Event.RunStart start() {
        return start;
    }

    /** The session's, as they were when the run started. */
    public SessionOptions options() {
        return options;
    }

    public Instant startedAt() {
        return startedAt;
    }

    public boolean hasRequest() {
        return hasRequest;
    }

    public boolean hasResults() {
        return hasResults;
    }

    public boolean cancelRequested() {
        return cancelRequested;
    }

    public int turns() {
        return turns;
    }

    public String lastText() {
        return lastText;
    }

    public @Nullable TokenUsage usage() {
        return usage;
    }

    public @Nullable Double cost() {
        return cost;
    }

    /** The last reply, for as long as nothing has been said after it. */
    public Event.@Nullable AssistantMessage reply() {
        return reply;
    }

    /** The files of the passages that were retrieved; absent when the run never searched. */
    public @Nullable Set<String> sources() {
        return sources;
    }

    /** Whether the provider refused the current turn's request as too large. */
    public boolean overflowed() {
        return overflowed;
    }

    /** Whether the history was compacted since the last reply or overflow. */
    public boolean compacted() {
        return compacted;
    }

    /** Codes for the usual signs of a bad run; absent when there is none. */
    public @Nullable List<String> findings() {
        return findings.isEmpty() ? null : List.copyOf(findings);
    }

    public Repetition repetition() {
        return repetition;
    }

    /** How often the model has been told this since it last got results. */
    public int timesTold(String topic) {
        return noticesSinceResults.getOrDefault(topic, 0);
    }

    /** The calls of the last reply that have no result, in the model's order. */
    public List<CallState> openCalls() {
        return List.copyOf(open);
    }

    public CallState call(String callId) {
        CallState call = calls.get(callId);
        if (call == null || call.result() != null) {
            throw new IllegalStateException("call " + callId + " is not open");
        }
        return call;
    }

    /**
     * Whether a run keeps its schema from the model until the model has answered in words. A small model that is shown a
     * form fills it in at once, with guesses, and never calls its tools.
     */
    public static boolean withholdsSchema(Event.ContextBuilt prefix) {
        boolean small = Objects.requireNonNullElse(prefix.smallModel(), prefix.windowTokens() < SMALL_WINDOW);
        return small && !prefix.toolsHash().equals(NO_TOOLS);
    }

    /** The schema that the next reply is held to. */
    public @Nullable JsonNode schemaInForce() {
        return withholdsSchema && timesTold(OUTPUT_INVALID) == 0 ? null : start.outputSchema();
    }

    public void built(Event.ContextBuilt prefix) {
        withholdsSchema = withholdsSchema(prefix);
    }

    public void requestCancel() {
        cancelRequested = true;
    }

    public void heard() {
        hasRequest = true;
        reply = null;
        noticesSinceResults.clear();
        repetition.clear();
    }

    public void told(Event.Notice notice) {
        boolean wasNotTold = notice.topic().equals(OUTPUT_INVALID) && schemaInForce() == null;
        if (CORRECTION_TOPICS.contains(notice.topic()) && !wasNotTold) {
            findings.add(notice.topic());
        }
        noticesSinceResults.merge(notice.topic(), 1, Integer::sum);
        reply = null;
        repetition.warned();
    }

    public void retried(Event.ModelRetry retry) {
        findings.add("model_retried");
        if (ModelErrorCode.MODEL_CONTEXT_OVERFLOW.matches(retry.error())) {
            overflowed = true;
            compacted = false;
        }
    }

    public void replied(Event.AssistantMessage message) {
        turns++;
        reply = message;
        lastText = Block.textOf(message.content());
        overflowed = false;
        compacted = false;
        spend(message.usage(), message.cost());
        Block.only(Block.ToolCall.class, message.content()).forEach(call -> calls.put(call.id(), new CallState(call)));
        open.addAll(calls.values());
    }

    public void decided(Event.PermissionDecision decision, Instant time) {
        call(decision.callId()).decided(decision, time);
    }

    public void started(Event.ToolStart event, Instant time) {
        call(event.callId()).started(time);
    }

    public void waits(Event.ToolWaiting event) {
        call(event.callId()).waits(event);
    }

    public void resumes(Event.ToolAnswered event) {
        call(event.callId()).resumes(event);
    }

    /** Whether it is an error, or a command's that did not exit with 0. */
    public static boolean failed(Event.ToolResult result) {
        return result.isError()
                || ExitCodes.failureIn(result.name(), result.content()).isPresent();
    }

    /** Gives the turn's calls when this is the last result that it lacked, and none before that. */
    public List<CallState> answered(Event.ToolResult result) {
        CallState call = call(result.callId());
        call.ended(result);
        open.remove(call);
        spend(result.usage(), result.cost());
        if (failed(result) && !cancelRequested) {
            findings.add(
                    call.decision() == null ? "invalid_call" : call.is(Decision.DENY) ? "tool_denied" : "tool_failed");
        }
        if (result.fullChars() != null) {
            findings.add("output_cut");
        }
        if (result.passages() != null) {
            Set<String> found = sources == null ? new LinkedHashSet<>() : sources;
            result.passages().forEach(passage -> found.add(passage.source()));
            sources = found;
        }
        if (!open.isEmpty()) {
            return List.of();
        }
        List<CallState> turn = List.copyOf(calls.values());
        calls.clear();
        noticesSinceResults.clear();
        repetition.add(turn);
        reply = null;
        hasResults = true;
        return turn;
    }

    public void summarised(Event.Compaction compaction) {
        findings.add("compacted");
        compacted = true;
        repetition.clear();
        spend(compaction.usage(), compaction.cost());
    }

    private void spend(@Nullable TokenUsage moreTokens, @Nullable Double moreCost) {
        usage = TokenUsage.sum(usage, moreTokens);
        if (moreCost != null) {
            cost = cost == null ? moreCost : cost + moreCost;
        }
    }
}
