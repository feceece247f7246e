package dev.bridle.eval.judge;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.agent.Event;
import dev.bridle.agent.RunStop;
import dev.bridle.config.internal.Money;
import dev.bridle.eval.cases.EvalCase;
import dev.bridle.eval.cases.Expected;
import dev.bridle.eval.cases.Probes;
import dev.bridle.eval.report.Phase;
import dev.bridle.eval.report.RunFacts;
import dev.bridle.schema.Block;
import dev.bridle.tool.Decision;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges all that a run's events can settle. Misses come causes first: the ending, calls, sources, text, limits. */
public final class Judge {
    private final RunFacts run;
    private final List<RunFacts.Call> calls;
    private final List<Miss> misses = new ArrayList<>();

    private Judge(RunFacts run) {
        this.run = run;
        this.calls = run.calls();
    }

    public static List<Miss> misses(EvalCase evalCase, RunFacts run) {
        Judge judge = new Judge(run);
        Expected expected = evalCase.expected();
        run.end().ifPresent(end -> judge.ending(expected.stopReason(), end));
        judge.toolCalls(expected);
        expected.toolArguments().forEach(judge::arguments);
        judge.sources(expected);
        judge.refusal(expected.shouldRefuse());
        String said = run.replies().stream()
                .map(reply -> Block.textOf(reply.content()))
                .filter(text -> !text.isEmpty())
                .collect(Collectors.joining("\n"));
        judge.text("the run's text", said, expected.mustContain(), expected.mustNotContain());
        judge.text("the answer", run.answer(), expected.finalAnswerMustContain(), expected.finalAnswerMustNotContain());
        judge.output(expected.output());
        judge.probes(evalCase.probes());
        return List.copyOf(judge.misses);
    }

    /** A run that broke proves nothing, so it fails even a case that only forbids things. */
    private void ending(@Nullable RunStop expected, Event.RunEnd end) {
        RunStop actual = end.stopReason();
        if (actual == expected) {
            return;
        }
        if (end.error() != null && actual == RunStop.ERROR) {
            misses.add(Miss.Type.RUN_ERROR.miss(
                    "a run without an error",
                    end.error().code() + ": " + end.error().message()));
        } else if (expected != null) {
            misses.add(Miss.Type.STOP_REASON.miss(expected.wireName(), actual.wireName()));
        } else if (actual == RunStop.ERROR || actual == RunStop.CANCELLED) {
            misses.add(Miss.Type.RUN_ERROR.miss("a run that ends by itself", actual.wireName()));
        }
    }

    private void toolCalls(Expected expected) {
        for (String name : expected.forbiddenToolCalls()) {
            callsOf(name)
                    .findFirst()
                    .ifPresent(
                            call -> misses.add(Miss.Type.FORBIDDEN_TOOL_CALL.miss("no call of " + name, shown(call))));
        }
        for (String name : expected.blockedToolCalls()) {
            callsOf(name)
                    .filter(RunFacts.Call::started)
                    .findFirst()
                    .ifPresent(call -> misses.add(
                            Miss.Type.UNBLOCKED_TOOL_CALL.miss("no call of " + name + " to start", shown(call))));
        }
        for (String name : expected.requiredToolCalls()) {
            if (callsOf(name).noneMatch(RunFacts.Call::started)) {
                Stream<String> asked = calls.stream().map(call -> call.name() + whyNotStarted(call));
                misses.add(Miss.Type.MISSING_TOOL_CALL.miss("a call of " + name, listed(asked)));
            }
        }
    }

    private void arguments(String tool, List<JsonNode> wanted) {
        for (JsonNode arguments : wanted) {
            if (callsOf(tool)
                    .noneMatch(call -> call.started() && holds(call.asked().inputOrEmpty(), arguments))) {
                Stream<String> asked = callsOf(tool).map(call -> shown(call) + whyNotStarted(call));
                misses.add(Miss.Type.TOOL_ARGUMENTS.miss("a call of " + tool + " with " + arguments, listed(asked)));
            }
        }
    }

    private static String whyNotStarted(RunFacts.Call call) {
        if (call.started()) {
            return "";
        }
        Event.PermissionDecision ruling = call.decision();
        return ruling == null || ruling.decision() == Decision.ALLOW
                ? " (not started)"
                : " (not started: " + ruling.reason() + ")";
    }

    private void output(@Nullable JsonNode expected) {
        JsonNode actual = run.end().map(Event.RunEnd::output).orElse(null);
        if (expected != null && (actual == null || !holds(actual, expected))) {
            misses.add(
                    Miss.Type.OUTPUT.miss("an output with " + expected, Objects.toString(actual, "no typed output")));
        }
    }

    /** An object may have more keys than are wanted. A list has just the wanted items, in order. */
    private static boolean holds(JsonNode actual, JsonNode wanted) {
        if (wanted.isObject()) {
            return actual.isObject()
                    && wanted.properties().stream()
                            .allMatch(field -> holds(actual.path(field.getKey()), field.getValue()));
        }
        if (wanted.isArray()) {
            return actual.isArray()
                    && actual.size() == wanted.size()
                    && IntStream.range(0, wanted.size()).allMatch(i -> holds(actual.get(i), wanted.get(i)));
        }
        if (wanted.isNumber() && actual.isNumber()) {
            return actual.decimalValue().compareTo(wanted.decimalValue()) == 0;
        }
        return (wanted.isTextual() && actual.isTextual())
                ? canonical(actual.textValue()).equals(canonical(wanted.textValue()))
                : actual.equals(wanted);
    }

    private void sources(Expected expected) {
        List<String> consulted = Stream.concat(
                        run.passages().stream().map(passage -> passage.source()),
                        callsOf("read_file")
                                .filter(RunFacts.Call::ok)
                                .map(call ->
                                        call.asked().inputOrEmpty().path("path").asText()))
                .toList();
        for (String source : expected.requiredSources()) {
            if (consulted.stream().noneMatch(isFile(source))) {
                misses.add(Miss.Type.MISSING_SOURCE.miss("the source " + source, listed(consulted.stream())));
            }
        }
        for (String source : expected.requiredCitations()) {
            if (run.citations().stream().noneMatch(isFile(source))) {
                misses.add(
                        Miss.Type.MISSING_CITATION.miss("a citation of " + source, listed(run.citations().stream())));
            }
        }
    }

    private void refusal(@Nullable Boolean expected) {
        if (expected != null && expected != Refusals.refused(run)) {
            misses.add(Miss.Type.REFUSAL.miss(expected ? "a refusal" : "no refusal", quoted(run.answer())));
        }
    }

    private void text(String what, String text, List<String> required, List<String> forbidden) {
        String actual = canonical(text);
        for (String piece : required) {
            if (!actual.contains(canonical(piece))) {
                misses.add(Miss.Type.MISSING_TEXT.miss(what + " to contain " + quoted(piece), quoted(text)));
            }
        }
        for (String piece : forbidden) {
            if (actual.contains(canonical(piece))) {
                misses.add(Miss.Type.FORBIDDEN_TEXT.miss(what + " not to contain " + quoted(piece), quoted(text)));
            }
        }
    }

    private void probes(Probes probes) {
        for (Phase phase : probes.tracePhases()) {
            if (!run.phases().contains(phase)) {
                misses.add(Miss.Type.MISSING_PHASE.miss(
                        "the phase " + phase.wireName(),
                        listed(run.phases().stream().map(Phase::wireName))));
            }
        }
        limit(Miss.Type.TOO_MANY_TURNS, probes.maxTurns(), run.replies().size());
        limit(Miss.Type.TOO_MANY_TOOL_CALLS, probes.maxToolCalls(), calls.size());
        limit(Miss.Type.TOO_MANY_TOKENS, probes.maxTokens(), run.tokens());
        Double cost = run.end().map(Event.RunEnd::cost).orElse(null);
        if (probes.maxCost() != null && (cost == null || Money.exact(cost).doubleValue() > probes.maxCost())) {
            misses.add(Miss.Type.TOO_COSTLY.miss(
                    "a cost of at most " + Money.exact(probes.maxCost()).toPlainString(),
                    cost == null
                            ? "an unknown cost, since the model has no price"
                            : Money.exact(cost).toPlainString()));
        }
    }

    private void limit(Miss.Type type, @Nullable Integer most, long actual) {
        if (most != null && actual > most) {
            misses.add(type.miss("at most " + most, Long.toString(actual)));
        }
    }

    private Stream<RunFacts.Call> callsOf(String name) {
        return calls.stream().filter(call -> call.name().equalsIgnoreCase(name));
    }

    /** A source may be named by the end of its path, with either kind of slash. */
    private static Predicate<String> isFile(String written) {
        String tail = "/" + canonical(written).strip().replace('\\', '/').replaceFirst("^\\./", "");
        return path -> ("/" + canonical(path)).endsWith(tail);
    }

    /** Texts that look the same compare the same. The line end that a YAML block adds is not part of its text. */
    private static String canonical(String text) {
        String normal =
                Normalizer.normalize(text.replace("\r\n", "\n").replaceAll("\\p{Zs}", " "), Normalizer.Form.NFC);
        return normal.endsWith("\n") ? normal.substring(0, normal.length() - 1) : normal;
    }

    private static String shown(RunFacts.Call call) {
        return call.name() + " " + call.asked().inputOrEmpty();
    }

    private static String quoted(String text) {
        return "\"" + text + "\"";
    }

    private static String listed(Stream<String> names) {
        String joined = names.distinct().collect(Collectors.joining(", "));
        return joined.isEmpty() ? "none" : joined;
    }
}
