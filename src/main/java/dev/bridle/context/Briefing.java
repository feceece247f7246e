package dev.bridle.context;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a run is told before the conversation, read afresh for each run. */
public record Briefing(
        PromptVersion promptVersion,
        List<ContextPart> parts,
        String skillSetHash,
        @Nullable String retrieverVersion) {

    public static String systemPrompt(List<ContextPart> parts) {
        return parts.stream().map(ContextPart::text).collect(Collectors.joining("\n\n"));
    }
}
