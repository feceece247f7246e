package dev.bridle.agent;

import dev.bridle.context.Citations;
import dev.bridle.schema.Failure;
import dev.bridle.tool.Decision;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The events that end a run. Whatever the cause, every open call gets its result first, so the history stays valid. */
public final class Endings {
    static final String EFFECT_UNKNOWN =
            "This call was interrupted before it finished. Its effect is unknown: it may have"
                    + " run in whole, in part or not at all, and it was not run again. Check before you repeat it.";
    private static final String NO_SOURCE = "I found no source for this in the notes, so I cannot answer it.";

    private Endings() {}

    /** What a fork or an import adds so that it runs nothing by itself and inherits no approval. */
    public static List<Event> ofCopy(SessionState state) {
        List<Event> events = new ArrayList<>();
        if (!state.queue.isEmpty() || !state.grants.isEmpty()) {
            events.add(new Event.Withdrawn(List.copyOf(state.queue.keySet()), !state.grants.isEmpty()));
        }
        if (state.run != null) {
            events.addAll(of(state.run, RunStop.CANCELLED, null));
        }
        return events;
    }

    /** The end that the run's last reply calls for. */
    static List<Event> afterReply(RunState run, boolean requiresSources) {
        Event.AssistantMessage reply = Objects.requireNonNull(run.reply);
        RunStop stop =
                switch (reply.stopReason()) {
                    case END, TOOL_CALL -> RunStop.FINAL_ANSWER;
                    case LENGTH -> RunStop.LENGTH;
                    case REFUSAL -> RunStop.REFUSAL;
                    case CANCELLED -> RunStop.CANCELLED;
                    case ERROR -> RunStop.ERROR;
                };
        if (stop == RunStop.FINAL_ANSWER && requiresSources && (run.sources == null || run.sources.isEmpty())) {
            return List.of(new Event.RunEnd(RunStop.REFUSAL, NO_SOURCE, run.usage, run.cost, null, List.of()));
        }
        return of(run, stop, stop == RunStop.ERROR ? reply.error() : null);
    }

    static List<Event> of(RunState run, RunStop stop, @Nullable Failure error) {
        String why = stop == RunStop.CANCELLED ? "the run was cancelled" : "the run ended";
        List<Event> events = new ArrayList<>();
        for (CallState call : run.openCalls()) {
            if (call.is(Decision.ASK) || (call.decision == null && call.call.input() != null)) {
                events.add(call.denial(why));
            }
            events.add(call.failure(
                    call.startedAt == null ? "Not run: " + why + "." : "Stopped: " + why + ". " + EFFECT_UNKNOWN));
        }
        List<String> citations = run.sources == null ? null : Citations.in(run.lastText, run.sources);
        events.add(new Event.RunEnd(stop, run.lastText, run.usage, run.cost, error, citations));
        return events;
    }
}
