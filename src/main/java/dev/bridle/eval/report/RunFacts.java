package dev.bridle.eval.report;

import dev.bridle.agent.Event;
import dev.bridle.agent.Stored;
import dev.bridle.context.Tokens;
import dev.bridle.schema.Block;
import dev.bridle.schema.TokenUsage;
import dev.bridle.tool.ToolResult.Passage;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Answers questions about one run, finished or not, from its events. Reports and the judge both read it. */
public final class RunFacts {

    /** A call that the model asked for, and as much as became of it. {@code decision} is the last one. */
    public record Call(
            Block.ToolCall asked,
            Event.@Nullable PermissionDecision decision,
            boolean started,
            Event.@Nullable ToolResult result,
            @Nullable Long millis) {

        public String name() {
            return asked.name();
        }

        public boolean ok() {
            return result != null && !result.isError();
        }
    }

    private final List<Stored> events;

    private final List<Stored> history;

    private RunFacts(List<Stored> history, List<Stored> events) {
        this.history = history;
        this.events = events;
    }

    /** Of the last run among these events. */
    public static RunFacts of(List<Stored> events) {
        for (int i = events.size() - 1; i >= 0; i--) {
            if (events.get(i).event() instanceof Event.RunStart) {
                return of(events.subList(0, i), events.subList(i, events.size()));
            }
        }
        throw new IllegalArgumentException("the events hold no run_start");
    }

    /** Of the run that has these events, after this history of its session. */
    public static RunFacts of(List<Stored> history, List<Stored> events) {
        return new RunFacts(List.copyOf(history), List.copyOf(events));
    }

    public List<Stored> events() {
        return events;
    }

    public <T extends Event> List<T> all(Class<T> kind) {
        return events.stream()
                .map(Stored::event)
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    public String runId() {
        return Objects.requireNonNull(events.get(0).runId());
    }

    public Event.RunStart start() {
        return (Event.RunStart) events.get(0).event();
    }

    public Optional<Event.RunEnd> end() {
        return all(Event.RunEnd.class).stream().findFirst();
    }

    public Instant startedAt() {
        return events.get(0).time();
    }

    /** From the first event to the last. */
    public long millis() {
        return Duration.between(startedAt(), events.get(events.size() - 1).time())
                .toMillis();
    }

    /** The request, then what steered the run. */
    public List<String> userTexts() {
        return all(Event.UserMessage.class).stream()
                .map(Event.UserMessage::text)
                .toList();
    }

    /** A retry has the request that it answers, and a compaction has none. */
    public String userInput() {
        if (start().retryId() == null) {
            return start().wordlessId() == null
                    ? userTexts().stream().findFirst().orElse("")
                    : "";
        }
        for (int i = history.size() - 1; i >= 0; i--) {
            if (history.get(i).event() instanceof Event.RunStart earlier && earlier.wordlessId() == null) {
                return of(List.of(), history.subList(i, history.size())).userInput();
            }
        }
        return "";
    }

    public List<Event.AssistantMessage> replies() {
        return all(Event.AssistantMessage.class);
    }

    public String answer() {
        return end().map(Event.RunEnd::text).orElse("");
    }

    public List<Call> calls() {
        Map<String, Event.PermissionDecision> decisions = new HashMap<>();
        Map<String, Instant> starts = new HashMap<>();
        Map<String, Event.ToolResult> results = new HashMap<>();
        Map<String, Long> durations = new HashMap<>();
        for (Stored stored : events) {
            if (stored.event() instanceof Event.PermissionDecision decision) {
                decisions.put(decision.callId(), decision);
            } else if (stored.event() instanceof Event.ToolStart start) {
                starts.put(start.callId(), stored.time());
            } else if (stored.event() instanceof Event.ToolResult result) {
                results.put(result.callId(), result);
                Instant started = starts.get(result.callId());
                if (started != null) {
                    durations.put(
                            result.callId(),
                            Duration.between(started, stored.time()).toMillis());
                }
            }
        }
        return replies().stream()
                .flatMap(reply -> Block.only(Block.ToolCall.class, reply.content()).stream())
                .map(call -> new Call(
                        call,
                        decisions.get(call.id()),
                        starts.containsKey(call.id()),
                        results.get(call.id()),
                        durations.get(call.id())))
                .toList();
    }

    public List<Passage> passages() {
        return all(Event.ToolResult.class).stream()
                .map(Event.ToolResult::passages)
                .filter(Objects::nonNull)
                .flatMap(List::stream)
                .distinct()
                .toList();
    }

    /** Whether the notes were searched in vain, and the run gave an answer all the same. */
    public boolean answeredWithoutPassages() {
        return phases().containsAll(List.of(Phase.RETRIEVE, Phase.FINAL_ANSWER))
                && passages().isEmpty();
    }

    /** The retrieved sources that the answer names. */
    public List<String> citations() {
        return end().map(Event.RunEnd::citations).orElse(List.of());
    }

    /** As the providers counted it, summaries and sub-agents included. */
    public @Nullable TokenUsage usage() {
        TokenUsage sum = null;
        for (Event.AssistantMessage reply : replies()) {
            sum = TokenUsage.sum(sum, reply.usage());
        }
        for (Event.ToolResult result : all(Event.ToolResult.class)) {
            sum = TokenUsage.sum(sum, result.usage());
        }
        for (Event.Compaction compaction : all(Event.Compaction.class)) {
            sum = TokenUsage.sum(sum, compaction.usage());
        }
        return sum;
    }

    /** The counted tokens, and an estimate for each reply that came without a count. */
    public long tokens() {
        return TokenUsage.spent(usage())
                + replies().stream()
                        .filter(reply -> reply.usage() == null)
                        .mapToLong(reply -> Objects.requireNonNullElse(reply.contextTokens(), 0L)
                                + Tokens.of(Block.textOf(reply.content())))
                        .sum();
    }

    public Set<Phase> phases() {
        Set<Phase> phases = EnumSet.noneOf(Phase.class);
        events.forEach(stored -> phases.addAll(Phase.shownBy(stored.event())));
        return phases;
    }
}
