package dev.bridle.agent.internal.loop;

import dev.bridle.agent.Event;
import dev.bridle.agent.EventLog;
import dev.bridle.agent.RunKit;
import dev.bridle.agent.internal.state.ModelContext;
import dev.bridle.context.Briefing;
import dev.bridle.context.ContextPart;
import dev.bridle.context.Tokens;
import dev.bridle.schema.Ids;
import dev.bridle.schema.Json;
import dev.bridle.schema.ToolSpec;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The start of every request: the system prompt and the tool specs. A session keeps its prefix for as long as it can,
 * because prompt caches, local models and signed reasoning all depend on it. This is the one place that decides otherwise.
 *
 * @param texts the parts and the tool specs, by hash
 * @param updates what has changed since the prefix was made, for the start of a run
 */
public record Prefix(
        Event.ContextBuilt event,
        Map<String, String> texts,
        String systemPrompt,
        List<ToolSpec> tools,
        List<Event.Notice> updates) {
    /** For a run that starts: the session's prefix if notices can bring it up to date, and otherwise today's. */
    public static Uni<Prefix> choose(EventLog log, RunKit kit) {
        ModelContext context = log.state().context();
        Event.ContextBuilt kept = context.prefix();
        Prefix today = of(kit, kept != null);
        if (kept == null || !today.onlyUpdates(kept, context.knownParts())) {
            return Uni.createFrom().item(today);
        }
        Event.ContextBuilt again = new Event.ContextBuilt(
                kept.parts(), kept.toolsHash(), kept.toolsTokens(), today.event.windowTokens(), null, kit.smallModel());
        List<Event.Notice> updates = today.event.parts().stream()
                .filter(part -> !part.hash().equals(context.knownParts().get(part.name())))
                .map(part -> new Event.Notice(part.name(), today.textOf(part)))
                .toList();
        Uni<Map<String, String>> stored = kept.parts().equals(today.event.parts())
                ? Uni.createFrom().item(today.texts)
                : log.texts(kept.hashes());
        // An offline run may have been given the history without its texts.
        return stored.map(
                texts -> texts.keySet().containsAll(kept.hashes()) ? of(again, texts, today.tools, updates) : today);
    }

    /** For a run that is taken up again: what it was shown before, whatever the files say by now. */
    public static Uni<Prefix> restore(EventLog log) {
        Event.ContextBuilt event = Objects.requireNonNull(log.state().context().prefix());
        return log.texts(event.hashes()).map(texts -> stored(event, texts));
    }

    /** The prefix that the event names, from texts that hold all its hashes. */
    public static Prefix stored(Event.ContextBuilt event, Map<String, String> texts) {
        ToolSpec[] tools = Json.read(Objects.requireNonNull(texts.get(event.toolsHash())), ToolSpec[].class);
        return of(event, texts, List.of(tools), List.of());
    }

    private static Prefix of(RunKit kit, boolean replacesAnother) {
        Map<String, String> texts = new HashMap<>();
        List<Event.ContextBuilt.Part> parts = new ArrayList<>();
        for (ContextPart part : kit.briefing().parts()) {
            parts.add(new Event.ContextBuilt.Part(part.name(), Tokens.of(part.text()), keep(texts, part.text())));
        }
        List<ToolSpec> tools = kit.toolbox().specs();
        String toolsJson = Json.write(tools);
        Event.ContextBuilt event = new Event.ContextBuilt(
                parts,
                keep(texts, toolsJson),
                Tokens.of(toolsJson),
                kit.model().capabilities().windowTokens(),
                replacesAnother ? true : null,
                kit.smallModel());
        return of(event, texts, tools, List.of());
    }

    private static Prefix of(
            Event.ContextBuilt event, Map<String, String> texts, List<ToolSpec> tools, List<Event.Notice> updates) {
        List<ContextPart> parts = event.parts().stream()
                .map(part -> new ContextPart(part.name(), Objects.requireNonNull(texts.get(part.hash()))))
                .toList();
        return new Prefix(event, texts, Briefing.systemPrompt(parts), tools, updates);
    }

    /** Whether this prefix differs from what the model knows only in ways that a notice can tell. */
    private boolean onlyUpdates(Event.ContextBuilt kept, Map<String, String> known) {
        return kept.toolsHash().equals(event.toolsHash())
                && event.parts().stream()
                        .map(Event.ContextBuilt.Part::name)
                        .toList()
                        .containsAll(known.keySet())
                && event.parts().stream().allMatch(part -> canFollow(known.get(part.name()), part));
    }

    private boolean canFollow(@Nullable String knownHash, Event.ContextBuilt.Part part) {
        if (part.hash().equals(knownHash)) {
            return true;
        }
        // A note that the user has deleted must leave the context, so memory may only gain lines.
        if (part.name().equals("memory") && knownHash != null) {
            return beginsWith(textOf(part), knownHash);
        }
        return ModelContext.CHANGING_PARTS.contains(part.name());
    }

    private static boolean beginsWith(String text, String hashOfLines) {
        return IntStream.range(0, text.length())
                .anyMatch(end -> text.startsWith("\n- ", end)
                        && Ids.hash(text.substring(0, end)).equals(hashOfLines));
    }

    private String textOf(Event.ContextBuilt.Part part) {
        return Objects.requireNonNull(texts.get(part.hash()));
    }

    private static String keep(Map<String, String> texts, String text) {
        String hash = Ids.hash(text);
        // Most runs have the same texts, and share one copy.
        texts.put(hash, text.intern());
        return hash;
    }
}
