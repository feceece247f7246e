package dev.bridle.agent;

import dev.bridle.context.Briefing;
import dev.bridle.context.ContextPart;
import dev.bridle.context.Tokens;
import dev.bridle.schema.Ids;
import dev.bridle.schema.Json;
import dev.bridle.schema.ToolSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The system prompt and tool specs that a run shows its model. They are fixed when the run starts: a run that is taken
 * up again reads them back from the log, whatever the files say by then.
 */
record Shown(Event.ContextBuilt event, Map<String, String> texts, String systemPrompt, List<ToolSpec> tools) {

    static Shown of(RunKit kit) {
        Map<String, String> texts = new HashMap<>();
        List<Event.ContextBuilt.Part> parts = new ArrayList<>();
        for (ContextPart part : kit.briefing().parts()) {
            parts.add(new Event.ContextBuilt.Part(part.name(), Tokens.of(part.text()), keep(texts, part.text())));
        }
        List<ToolSpec> tools = kit.toolbox().specs();
        String toolsJson = Json.write(tools);
        int window = kit.model().capabilities().windowTokens();
        Event.ContextBuilt event = new Event.ContextBuilt(parts, keep(texts, toolsJson), Tokens.of(toolsJson), window);
        return new Shown(event, texts, Briefing.systemPrompt(kit.briefing().parts()), tools);
    }

    static Shown restore(Event.ContextBuilt event, Map<String, String> texts) {
        List<ContextPart> parts = event.parts().stream()
                .map(part -> new ContextPart(part.name(), Objects.requireNonNull(texts.get(part.hash()))))
                .toList();
        ToolSpec[] tools = Json.read(Objects.requireNonNull(texts.get(event.toolsHash())), ToolSpec[].class);
        return new Shown(event, texts, Briefing.systemPrompt(parts), List.of(tools));
    }

    private static String keep(Map<String, String> texts, String text) {
        String hash = Ids.hash(text);
        texts.put(hash, text);
        return hash;
    }
}
