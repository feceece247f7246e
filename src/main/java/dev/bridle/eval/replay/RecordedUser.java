package dev.bridle.eval.replay;

import dev.bridle.agent.Command;
import dev.bridle.agent.Event;
import dev.bridle.agent.Stored;
import dev.bridle.eval.report.RunFacts;
import dev.bridle.tool.Decision;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Steers, answers and cancels as the recorded user did. Commands are tied to the steps of the run, never to time: a
 * steer comes just before it was heard, an answer as soon as it is asked for, and a cancel after the last step that the
 * run took by itself.
 */
final class RecordedUser implements Function<Stored, List<Command>> {
    private final Map<Integer, Command> steerAfterSpoken = new HashMap<>();
    private final List<Event.PermissionDecision> answers = new ArrayList<>();
    private final Set<String> asked = new HashSet<>();
    private final boolean liveModel;
    private final long cancelAfterSteps;
    private int spoken;
    private int steps;

    /** With a live model, an answer holds for any call with the same input, and nothing is cancelled. */
    RecordedUser(RunFacts run, boolean liveModel) {
        this.liveModel = liveModel;
        List<Event> events = Interruption.beforeTheEnding(run).stream()
                .map(Stored::event)
                .filter(Behaviour::isStep)
                .toList();
        boolean interrupted = Interruption.wasCancelled(run) || Interruption.failedOutsideTheLoop(run);
        cancelAfterSteps = interrupted && !liveModel ? events.size() : -1;
        Set<String> ruled = new HashSet<>();
        int spokenBefore = 0;
        for (Event event : events) {
            if (event instanceof Event.UserMessage message
                    && (spokenBefore > 0 || run.start().wordlessId() != null)) {
                steerAfterSpoken.put(
                        spokenBefore,
                        new Command.Steer(message.text(), message.blocks(), message.id(), message.files()));
            } else if (event instanceof Event.PermissionDecision decision && !ruled.add(decision.callId())) {
                answers.add(decision);
            }
            spokenBefore += Behaviour.isSpoken(event) ? 1 : 0;
        }
    }

    @Override
    public List<Command> apply(Stored stored) {
        Event event = stored.event();
        List<Command> commands = new ArrayList<>();
        if (Behaviour.isSpoken(event) && steerAfterSpoken.containsKey(++spoken)) {
            commands.add(steerAfterSpoken.get(spoken));
        }
        if (event instanceof Event.RunStart && steerAfterSpoken.containsKey(0)) {
            commands.add(steerAfterSpoken.get(0));
        }
        if (event instanceof Event.PermissionDecision ask && ask.decision() == Decision.ASK) {
            commands.addAll(liveModel ? answerToSameCall(ask) : answersDue(ask));
        }
        if (Behaviour.isStep(event) && ++steps == cancelAfterSteps) {
            commands.add(new Command.Cancel());
        }
        return commands;
    }

    /** In the recorded order, since an "always" also answers the like calls that still wait. */
    private List<Command> answersDue(Event.PermissionDecision ask) {
        asked.add(ask.callId());
        List<Event.PermissionDecision> due = answers.stream()
                .takeWhile(answer -> asked.contains(answer.callId()))
                .toList();
        answers.subList(0, due.size()).clear();
        return due.stream().map(answer -> approve(answer.callId(), answer)).toList();
    }

    private List<Command> answerToSameCall(Event.PermissionDecision ask) {
        return answers.stream()
                .filter(answer ->
                        answer.name().equals(ask.name()) && answer.input().equals(ask.input()))
                .limit(1)
                .map(answer -> approve(ask.callId(), answer))
                .toList();
    }

    private static Command approve(String callId, Event.PermissionDecision answer) {
        return new Command.Approve(callId, answer.decision(), answer.reason(), answer.grants() != null, answer.input());
    }
}
