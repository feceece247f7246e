package dev.bridle.agent;

import dev.bridle.telemetry.SpanParent;

/** An open run together with what this process needs to carry it on. */
final class ActiveRun {
    final EventLog log;
    final Shown shown;
    final Loops shared;
    final Interrupter interrupter;
    final SpanParent spans;
    private final RunState state;
    private final RunKit kit;
    private final ModelTurns turns;
    private final ToolCalls calls;

    ActiveRun(EventLog log, RunState state, RunKit kit, Shown shown, Loops shared, Interrupter interrupter) {
        this.log = log;
        this.state = state;
        this.kit = kit;
        this.shown = shown;
        this.shared = shared;
        this.interrupter = interrupter;
        this.spans = shared.telemetry().parentOf(log.sessionId(), state);
        this.turns = new ModelTurns(this);
        this.calls = new ToolCalls(this);
    }

    RunState state() {
        return state;
    }

    RunKit kit() {
        return kit;
    }

    ModelTurns turns() {
        return turns;
    }

    ToolCalls calls() {
        return calls;
    }
}
