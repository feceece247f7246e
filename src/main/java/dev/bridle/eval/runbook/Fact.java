package dev.bridle.eval.runbook;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.eval.report.DebugReport;
import dev.bridle.schema.Json;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.TokenUsage;
import dev.bridle.tool.ToolResult.Passage;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a runbook can ask about a run. */
public enum Fact {
    RUN_ID("runId"),
    AGENT("agent"),
    MODEL("model"),
    MODEL_CHAIN("modelChain"),
    MODEL_ERRORS("modelErrors"),
    PROMPT_VERSION("promptVersion"),
    RETRIEVER_VERSION("retrieverVersion"),
    TOOL_SCHEMA_HASH("toolSchemaHash"),
    PERMISSION_POLICY_VERSION("permissionPolicyVersion"),
    CONTEXT_PARTS("contextParts"),
    PASSAGES("passages"),
    SOURCES("sources"),
    CITATIONS("citations"),
    TOOLS("tools"),
    TOOL_CALLS("toolCalls"),
    FAILED_TOOLS("failedTools"),
    TOOL_ERRORS("toolErrors"),
    TURNS("turns"),
    TOKENS("tokens"),
    COST("cost"),
    STOP_REASON("stopReason"),
    FINDINGS("findings");

    private final String key;

    Fact(String key) {
        this.key = key;
    }

    static Fact named(String key) {
        return Stream.of(values())
                .filter(fact -> fact.key.equals(key))
                .findFirst()
                .orElseThrow(() -> Rejected.badInput("'" + key + "' is not one of the facts "
                        + Stream.of(values()).map(Fact::key).toList()));
    }

    @JsonValue
    public String key() {
        return key;
    }

    /** Text, a number or a list of texts; empty where the run has none. */
    Optional<JsonNode> of(DebugReport run) {
        return Optional.ofNullable(valueIn(run))
                .map(Json::tree)
                .filter(value -> value.isValueNode() || !value.isEmpty());
    }

    private @Nullable Object valueIn(DebugReport run) {
        List<DebugReport.ToolCall> calls = run.toolCalls();
        Stream<DebugReport.ToolCall> failed = calls.stream().filter(call -> call.error() != null);
        return switch (this) {
            case RUN_ID -> run.runId();
            case AGENT -> run.agent();
            case MODEL -> run.model();
            case MODEL_CHAIN -> run.fingerprint().model();
            case MODEL_ERRORS ->
                once(Stream.concat(
                        run.retries().stream()
                                .map(retry ->
                                        retry.model() + ": " + retry.error().code()),
                        Stream.ofNullable(run.error()).map(error -> run.model() + ": " + error.code())));
            case PROMPT_VERSION ->
                run.promptVersion() == null ? null : run.promptVersion().id();
            case RETRIEVER_VERSION -> run.retrieverVersion();
            case TOOL_SCHEMA_HASH -> run.fingerprint().toolSchemaHash();
            case PERMISSION_POLICY_VERSION -> run.fingerprint().permissionPolicyVersion();
            case CONTEXT_PARTS ->
                once(run.contextParts().stream().map(part -> part.name() + ": " + part.tokens() + " tokens"));
            case PASSAGES -> once(run.passages().stream().map(Passage::id));
            case SOURCES -> once(run.passages().stream().map(Passage::source));
            case CITATIONS -> run.citations();
            case TOOLS ->
                once(calls.stream().filter(DebugReport.ToolCall::started).map(DebugReport.ToolCall::name));
            case TOOL_CALLS -> calls.size();
            case FAILED_TOOLS ->
                once(failed.filter(DebugReport.ToolCall::started).map(DebugReport.ToolCall::name));
            case TOOL_ERRORS -> once(failed.map(call -> call.name() + ": " + call.error()));
            case TURNS -> run.turns();
            case TOKENS -> run.tokenUsage() == null ? null : TokenUsage.spent(run.tokenUsage());
            case COST -> run.cost();
            case STOP_REASON -> run.stopReason();
            case FINDINGS -> run.findings();
        };
    }

    private static List<String> once(Stream<String> values) {
        return values.distinct().toList();
    }
}
