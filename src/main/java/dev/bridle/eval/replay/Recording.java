package dev.bridle.eval.replay;

import static dev.bridle.schema.internal.Rejections.require;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.agent.Event;
import dev.bridle.agent.SessionState;
import dev.bridle.agent.Stored;
import dev.bridle.agent.internal.state.ModelContext;
import dev.bridle.context.ContextPart;
import dev.bridle.eval.report.RunFacts;
import dev.bridle.schema.Json;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.ToolSpec;
import dev.bridle.schema.UserFiles;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * All that one finished run took from outside. This is a stored format: fields may be added, and none is renamed or
 * removed.
 *
 * @param workspace where the tools worked, so that an absolute path in a call is judged as it was
 * @param history the session's events before the run
 * @param texts the context parts and the tool specs, by hash
 * @param children the recordings of its sub-agents' runs
 */
public record Recording(
        String format,
        int version,
        String sessionId,
        String workspace,
        List<Stored> history,
        List<Stored> events,
        Map<String, String> texts,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Recording> children) {

    static final String FORMAT = "bridle-recording";
    static final int VERSION = 1;

    public Recording {
        require(
                Stream.of(sessionId, workspace, history, events, texts).allMatch(Objects::nonNull),
                "a recording needs 'sessionId', 'workspace', 'history', 'events' and 'texts'");
        require(
                Stream.concat(history.stream(), events.stream()).allMatch(Objects::nonNull)
                        && !events.isEmpty()
                        && events.get(0).event() instanceof Event.RunStart
                        && events.get(events.size() - 1).event() instanceof Event.RunEnd,
                "'events' must go from a run_start to a run_end");
        children = children == null ? List.of() : List.copyOf(children);
    }

    public Recording(
            String format,
            int version,
            String sessionId,
            String workspace,
            List<Stored> history,
            List<Stored> events,
            Map<String, String> texts) {
        this(format, version, sessionId, workspace, history, events, texts, List.of());
    }

    Recording with(List<Recording> others) {
        return new Recording(format, version, sessionId, workspace, history, events, texts, others);
    }

    public static Recording of(
            String sessionId, Path workspace, List<Stored> history, List<Stored> events, Map<String, String> texts) {
        return new Recording(FORMAT, VERSION, sessionId, workspace.toString(), history, events, texts);
    }

    public static Recording read(Path file) {
        String text = UserFiles.text(file);
        return UserFiles.naming(file, () -> from(UserFiles.json(text)));
    }

    static Recording from(JsonNode json) {
        require(json.path("format").asText().equals(FORMAT), "is not a recording of a run");
        require(
                json.path("version").asInt() <= VERSION,
                "recording format " + json.path("version") + " is from a newer release of Bridle");
        Recording recording = Json.convert(json, Recording.class);
        SessionState.of(Stream.concat(recording.history.stream(), recording.events.stream())
                .toList());
        require(
                recording.run().start().wordlessId() != null
                        || !recording.run().userTexts().isEmpty(),
                "the run has no user_message");
        recording.contextParts();
        recording.toolSpecs();
        json.path("children").forEach(Recording::from);
        return recording;
    }

    public RunFacts run() {
        return RunFacts.of(history, events);
    }

    /** The notes about its user that the run was shown. */
    public List<String> remembered() {
        return texts.isEmpty()
                ? List.of()
                : contextParts().stream()
                        .filter(part -> part.name().equals("memory"))
                        .flatMap(
                                part -> Stream.of(part.text().split("\n- ", -1)).skip(1))
                        .map(note -> note.replace("\n  ", "\n"))
                        .toList();
    }

    /** Empty for a run that could not be set up. */
    Optional<Event.ContextBuilt> context() {
        return run().all(Event.ContextBuilt.class).stream().findFirst();
    }

    /** The parts as they stood when the run began: a notice's text takes the place of the part that it updates. */
    List<ContextPart> contextParts() {
        Map<String, ContextPart> parts = new LinkedHashMap<>();
        for (Event.ContextBuilt.Part part :
                context().map(Event.ContextBuilt::parts).orElse(List.of())) {
            parts.put(part.name(), new ContextPart(part.name(), text(part.hash())));
        }
        Map<String, ContextPart> updates = new LinkedHashMap<>();
        for (Stored stored : Stream.concat(history.stream(), events.stream()).toList()) {
            if (stored.event() instanceof Event.ContextBuilt built && built.newPrefix() != null) {
                updates.clear();
            } else if (stored.event() instanceof Event.Notice notice
                    && ModelContext.CHANGING_PARTS.contains(notice.topic())) {
                updates.put(notice.topic(), new ContextPart(notice.topic(), notice.text()));
            }
        }
        parts.putAll(updates);
        return List.copyOf(parts.values());
    }

    List<ToolSpec> toolSpecs() {
        return context()
                .map(built -> List.of(Json.read(text(built.toolsHash()), ToolSpec[].class)))
                .orElse(List.of());
    }

    private String text(String hash) {
        String text = texts.get(hash);
        if (text == null) {
            throw Rejected.badInput("'texts' lacks " + hash);
        }
        return text;
    }
}
