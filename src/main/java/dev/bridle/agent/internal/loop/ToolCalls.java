package dev.bridle.agent.internal.loop;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.agent.AgentEvent;
import dev.bridle.agent.Event;
import dev.bridle.agent.Traceparents;
import dev.bridle.agent.internal.RunFiles;
import dev.bridle.agent.internal.delegation.DelegateTool;
import dev.bridle.agent.internal.state.CallState;
import dev.bridle.agent.internal.stream.Masking;
import dev.bridle.agent.internal.tracing.RunSpans;
import dev.bridle.schema.Block;
import dev.bridle.schema.Ids;
import dev.bridle.schema.StopReason;
import dev.bridle.telemetry.SpanParent;
import dev.bridle.tool.Decision;
import dev.bridle.tool.Ruling;
import dev.bridle.tool.Tool;
import dev.bridle.tool.ToolContext;
import dev.bridle.tool.ToolResult;
import dev.bridle.tool.Toolbox;
import dev.bridle.tool.internal.WaitingTool;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The tools' side of a run. A turn's calls are all decided before the first runs, so that a person can answer every
 * question at once. They then run in the model's order, neighbours that only read together. A call whose
 * result comes from outside is only announced, together with its like neighbours.
 */
final class ToolCalls {
    private final ActiveRun run;

    ToolCalls(ActiveRun run) {
        this.run = run;
    }

    /**
     * Stores a reply. Where all its calls are valid, their decisions and the first start go with it: one commit in place of
     * three. {@link #next} takes whatever steps are left, one by one.
     */
    Uni<Void> record(Event.AssistantMessage reply) {
        List<Block.ToolCall> calls = Block.only(Block.ToolCall.class, reply.content());
        return decide(reply.stopReason() == StopReason.REFUSAL ? List.of() : calls)
                .map(ToolCalls::decisionsOf)
                .chain(decisions -> {
                    if (decisions.size() < calls.size() || calls.isEmpty() || run.state.cancelRequested()) {
                        return run.log.append(reply);
                    }
                    List<Event> events = new ArrayList<>(List.of(reply));
                    events.addAll(decisions);
                    int allowed = (int) decisions.stream()
                            .takeWhile(decision -> decision.decision() == Decision.ALLOW)
                            .count();
                    // A sub-agent inherits what the run has spent, this reply included, so it starts in a step of its
                    // own.
                    boolean delegates =
                            calls.stream().anyMatch(call -> delegateOf(call).isPresent());
                    return allowed > 0 && !delegates && !run.interrupter.isDraining()
                            ? start(events, batchOf(calls.subList(0, allowed)))
                            : run.log.append(state -> events);
                });
    }

    Uni<Void> next() {
        List<CallState> open = run.state.openCalls();
        CallState first = open.get(0);
        Event.PermissionDecision decision = first.decision();
        if (first.waiting() != null) {
            return run.log.append(
                    state -> first.result() == null && first.waiting() != null && !first.isWaiting(state.now())
                            ? List.of(first.failure(
                                    "The client gave no result in time. Whether the call had an effect is unknown."))
                            : List.of());
        }
        if (first.startedAt() != null) {
            // Started, yet not by this step: the process that ran it died.
            return run.kit
                    .files()
                    .recover(run.state.id())
                    .emitOn(run.log.executor())
                    .chain(() -> run.log.append(first.failure(RunEnding.EFFECT_UNKNOWN)));
        }
        if (decision == null) {
            Optional<String> fault = fault(first.call());
            return fault.isPresent()
                    ? run.log.append(first.failure(run.shared.secrets().mask(fault.get())))
                    : decide(open.stream()
                                    .filter(state -> state.decision() == null)
                                    .map(CallState::call)
                                    .toList())
                            .chain(verdicts -> run.log.append(state -> verdicts.isEmpty()
                                            || verdicts.get(0).fault() == null
                                    ? List.copyOf(decisionsOf(verdicts))
                                    : List.of(first.failure(verdicts.get(0).fault()))));
        }
        return switch (decision.decision()) {
            case ALLOW ->
                start(
                        List.of(),
                        batchOf(open.stream()
                                .takeWhile(state -> state.is(Decision.ALLOW) && state.startedAt() == null)
                                .map(CallState::call)
                                .toList()));
            case DENY -> run.log.append(first.failure("Permission denied: " + decision.reason()));
            case ASK ->
                run.log.append(state -> first.is(Decision.ASK) && !first.isWaiting(state.now())
                        ? List.of(first.denial("nobody answered before the approval expired"))
                        : List.of());
        };
    }

    private Optional<String> fault(Block.ToolCall call) {
        return Masking.SECRET_IN_INPUT.equals(call.error())
                ? Optional.of(Masking.SECRET_IN_INPUT.message())
                : toolbox().fault(call).or(() -> delegateOf(call).flatMap(tool -> tool.fault(call)));
    }

    private Toolbox toolbox() {
        return run.kit.toolbox();
    }

    /** Gives a verdict for each call that is well formed, or none after a cancel. They take turns: each may need a thread. */
    private Uni<List<Verdict>> decide(List<Block.ToolCall> calls) {
        List<String> grants = run.log.state().grants();
        List<Block.ToolCall> sound =
                calls.stream().filter(call -> fault(call).isEmpty()).toList();
        if (sound.isEmpty()) {
            return Uni.createFrom().item(List.of());
        }
        Uni<List<Verdict>> inTurn = sound.size() == 1
                ? decide(sound.get(0), grants).map(List::of)
                : Multi.createFrom()
                        .iterable(sound)
                        .onItem()
                        .transformToUniAndConcatenate(call -> decide(call, grants))
                        .collect()
                        .asList();
        return run.interrupter.guard(inTurn.emitOn(run.log.executor())).map(verdicts -> verdicts.orElse(List.of()));
    }

    private Uni<Verdict> decide(Block.ToolCall call, List<String> grants) {
        return toolbox()
                .decide(call, grants)
                .chain(ruling -> preview(call, ruling)
                        .map(preview -> new Verdict(decisionOf(call, ruling, preview.diff()), preview.fault())));
    }

    private Uni<RunFiles.Preview> preview(Block.ToolCall call, Ruling ruling) {
        Optional<Tool> asked = ruling.decision() == Decision.ASK ? toolbox().find(call.name()) : Optional.empty();
        return asked.map(tool -> run.kit.files().preview(tool, call.inputOrEmpty()))
                .orElseGet(() -> Uni.createFrom().item(RunFiles.Preview.NONE));
    }

    /** A call with a fault stays undecided until its turn, since the calls before it may write what it needs. */
    private static List<Event.PermissionDecision> decisionsOf(List<Verdict> verdicts) {
        return verdicts.stream()
                .filter(verdict -> verdict.fault() == null)
                .map(Verdict::decision)
                .toList();
    }

    private Event.PermissionDecision decisionOf(Block.ToolCall call, Ruling ruling, @Nullable String diff) {
        boolean asks = ruling.decision() == Decision.ASK;
        Duration patience = run.kit.limits().approvalTimeout();
        return new Event.PermissionDecision(
                call.id(),
                call.name(),
                call.inputOrEmpty(),
                ruling.decision(),
                ruling.reason(),
                null,
                asks && !ruling.grants().isEmpty() ? ruling.grants() : null,
                asks && patience != null ? run.log.state().now().plus(patience) : null,
                diff);
    }

    /** Of allowed calls, those that start together. */
    private List<Block.ToolCall> batchOf(List<Block.ToolCall> allowed) {
        Predicate<Block.ToolCall> goesAlong = waits(allowed.get(0)) ? this::waits : toolbox()::readsOnly;
        AtomicInteger agents = new AtomicInteger();
        List<Block.ToolCall> together = allowed.stream()
                .takeWhile(goesAlong.and(
                        call -> delegateOf(call).isEmpty() || agents.incrementAndGet() <= DelegateTool.MAX_AT_ONCE))
                .toList();
        return together.isEmpty() ? allowed.subList(0, 1) : together;
    }

    private boolean waits(Block.ToolCall call) {
        return toolbox().find(call.name()).filter(WaitingTool.class::isInstance).isPresent();
    }

    private Optional<DelegateTool> delegateOf(Block.ToolCall call) {
        return toolbox()
                .find(call.name())
                .filter(DelegateTool.class::isInstance)
                .map(DelegateTool.class::cast);
    }

    private Event waiting(Block.ToolCall call) {
        String span = Traceparents.format(RunSpans.toolContext(run.state, call.id()));
        return delegateOf(call)
                .<Event>map(tool -> new Event.ToolWaiting(
                        call.id(),
                        call.name(),
                        call.inputOrEmpty(),
                        tool.kind(),
                        Ids.ordered("ses"),
                        null,
                        null,
                        tool.inheritance(run.log.state(), span)))
                .orElseGet(() -> waitingForClient(call, call.inputOrEmpty(), null));
    }

    private Event waitingForClient(Block.ToolCall call, JsonNode input, @Nullable String state) {
        Duration patience = run.kit.limits().clientToolTimeout();
        Instant expiry = patience == null ? null : run.log.state().now().plus(patience);
        return new Event.ToolWaiting(call.id(), call.name(), input, WaitingTool.Kind.CLIENT, null, expiry, state, null);
    }

    /** The intent is committed before the effect. {@code earlier} events are stored with it, even after a cancel. */
    private Uni<Void> start(List<Event> earlier, List<Block.ToolCall> batch) {
        List<Event> all = new ArrayList<>(earlier);
        batch.forEach(call -> all.add(new Event.ToolStart(call.id(), call.name(), call.inputOrEmpty())));
        batch.stream().filter(this::waits).map(this::waiting).forEach(all::add);
        Uni<Void> stored = run.log.append(state -> run.state.cancelRequested() ? earlier : all);
        if (waits(batch.get(0))) {
            return stored;
        }
        return stored.chain(run.log::confirmOwnership)
                .chain(() -> run.state.cancelRequested()
                        ? Uni.createFrom().voidItem()
                        : execute(run.state.openCalls().subList(0, batch.size())));
    }

    /** Results are stored in the order of the calls, each as soon as those before it are. */
    private Uni<Void> execute(List<CallState> batch) {
        Map<CallState, Outcome> finished = new LinkedHashMap<>();
        Uni<Void> all = batch.size() == 1
                ? execute(batch.get(0))
                        .emitOn(run.log.executor())
                        .invoke(outcome -> finished.put(outcome.call, outcome))
                        .replaceWithVoid()
                : runTogether(batch)
                        .emitOn(run.log.executor())
                        .invoke(outcome -> finished.put(outcome.call, outcome))
                        .onItem()
                        .transformToUniAndConcatenate(outcome -> run.log.append(state -> inOrder(batch, finished)))
                        .onItem()
                        .ignoreAsUni();
        // After a cancel, the calls that did finish keep their results.
        return run.interrupter
                .guard(all)
                .chain(() -> run.log.append(state -> finished.values().stream()
                        .filter(Outcome::isUnstored)
                        .map(this::eventOf)
                        .toList()));
    }

    /** Not a merge, which cancels from first to last: each call's place would start the next, only to stop it again. */
    private Multi<Outcome> runTogether(List<CallState> batch) {
        return Multi.createFrom()
                .<Outcome>emitter(outcomes -> {
                    Deque<Cancellable> lastFirst = new ArrayDeque<>();
                    batch.forEach(
                            call -> lastFirst.push(execute(call).subscribe().with(outcomes::emit, outcomes::fail)));
                    outcomes.onTermination(() -> lastFirst.forEach(Cancellable::cancel));
                })
                .select()
                .first(batch.size());
    }

    private List<Event> inOrder(List<CallState> batch, Map<CallState, Outcome> finished) {
        return batch.stream()
                .takeWhile(finished::containsKey)
                .map(finished::get)
                .filter(Outcome::isUnstored)
                .map(this::eventOf)
                .toList();
    }

    private Event eventOf(Outcome outcome) {
        ToolResult.Question question = outcome.result.question();
        return question == null
                ? outcome.call.outcome(outcome.result)
                : waitingForClient(outcome.call.call(), question.input(), question.state());
    }

    private Uni<Outcome> execute(CallState state) {
        if (state.span() == null) {
            state.opened(run.shared
                    .telemetry()
                    .spans()
                    .startTool(run.log.sessionId(), run.state, state, Objects.requireNonNull(state.startedAt())));
        }
        SpanParent parent = run.spans.within(Objects.requireNonNull(state.span()));
        ToolContext context = new ToolContext(
                run.kit.workspace(),
                run.log.sessionId(),
                text -> show(state, text),
                parent,
                state.call().id(),
                Objects.requireNonNullElse(run.state.options().metadata(), Map.of()),
                state.answer());
        Uni<ToolResult> call = toolbox().run(state.call(), context);
        return toolbox()
                .find(state.call().name())
                .map(tool -> run.kit
                        .files()
                        .record(run.state.id(), tool, state.call().inputOrEmpty(), call))
                .orElse(call)
                .map(result -> new Outcome(state, Objects.requireNonNull(result)));
    }

    private void show(CallState state, String text) {
        run.log.executor().execute(() -> {
            if (state.result() == null && !text.isEmpty()) {
                run.log.emit(new AgentEvent.ToolOutput(state.call().id(), text));
            }
        });
    }

    /** With a {@code fault}, the call would fail as the files stand, so nobody is asked. */
    private record Verdict(
            Event.PermissionDecision decision, @Nullable String fault) {}

    private record Outcome(CallState call, ToolResult result) {
        boolean isUnstored() {
            return call.result() == null && call.waiting() == null && call.startedAt() != null;
        }
    }
}
