package dev.bridle.eval.replay;

import dev.bridle.agent.Event;
import dev.bridle.agent.RunStop;
import dev.bridle.agent.Stored;
import dev.bridle.eval.report.RunFacts;
import dev.bridle.schema.StopReason;
import dev.bridle.tool.Decision;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds where a run was ended from outside: by a cancel, or by a failure that was not the model's. */
final class Interruption {

    private Interruption() {}

    static boolean wasCancelled(RunFacts run) {
        return run.end().orElseThrow().stopReason() == RunStop.CANCELLED;
    }

    /** Such as a run that could not be set up, or whose process died once too often. */
    static boolean failedOutsideTheLoop(RunFacts run) {
        return run.end().orElseThrow().stopReason() == RunStop.ERROR
                && run.replies().stream().noneMatch(reply -> reply.stopReason() == StopReason.ERROR);
    }

    /**
     * The run without its ending. That is {@code run_end} and, committed with it and so at the same time, the refusals
     * of calls that had not started.
     */
    static List<Stored> beforeTheEnding(RunFacts run) {
        List<Stored> events = run.events();
        Set<String> started = run.all(Event.ToolStart.class).stream()
                .map(Event.ToolStart::callId)
                .collect(Collectors.toSet());
        Stored end = events.get(events.size() - 1);
        int cut = events.size() - 1;
        while (events.get(cut - 1).time().equals(end.time())
                && refuses(events.get(cut - 1).event(), started)) {
            cut--;
        }
        return events.subList(0, cut);
    }

    private static boolean refuses(Event event, Set<String> started) {
        return (event instanceof Event.ToolResult result && !started.contains(result.callId()))
                || (event instanceof Event.PermissionDecision decision
                        && decision.decision() == Decision.DENY
                        && decision.by() == null);
    }
}
