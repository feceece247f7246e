package dev.bridle.eval.bench;

import dev.bridle.agent.Event;
import dev.bridle.tool.Decision;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A finished run of the agent on one task. */
record AgentWork(String by, List<Event> events) {
    Event.RunEnd end() {
        return only(Event.RunEnd.class).findFirst().orElseThrow();
    }

    /** What follows the last {@code LABEL:} on its line of the final reply, less any Markdown emphasis around it. */
    Optional<String> labelled(String label) {
        return Pattern.compile("(?i)\\b" + label + "\\**:\\**(.*)")
                .matcher(end().text())
                .results()
                .reduce((earlier, later) -> later)
                .map(found -> found.group(1).strip().replaceAll("^\\*\\*|\\*\\*$", ""));
    }

    <T extends Event> Stream<T> only(Class<T> kind) {
        return events.stream().filter(kind::isInstance).map(kind::cast);
    }

    Answer answer(String taskId, String text, @Nullable String url, @Nullable String patch) {
        long denied = only(Event.PermissionDecision.class)
                .filter(decided -> decided.decision() == Decision.DENY)
                .count();
        return new Answer(taskId, null, text, url, patch, by, end().usage(), denied == 0 ? null : denied);
    }
}
