package dev.bridle.model.scripted;

import dev.bridle.model.Capabilities;
import dev.bridle.model.ModelAdapter;
import dev.bridle.model.ModelEvent;
import dev.bridle.model.ModelRequest;
import dev.bridle.schema.Block;
import dev.bridle.schema.Ids;
import dev.bridle.schema.Json;
import dev.bridle.schema.Message;
import dev.bridle.schema.Role;
import io.smallrye.mutiny.Multi;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Answers when no provider is configured: it asks to write a file, which needs approval, and reads it back. Each step
 * follows from the request's history alone, so any number of sessions can be at any step, also across a restart.
 */
public final class DemoModel implements ModelAdapter {
    public static final String NAME = "demo/scripted";

    private static final String FILE = "bridle-demo.md";
    private static final String LABEL =
            "I am a **scripted demo model**, not a real one: I play the same steps whatever you type.";
    private static final String NEXT = "To talk to a real model, set `OPENAI_API_KEY`, `ANTHROPIC_API_KEY` or"
            + " `GEMINI_API_KEY` and start Bridle again. `docs/providers.md` covers other vendors and local models.";
    private static final int MAX_QUOTED_CHARS = 400;

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Capabilities capabilities() {
        return new Capabilities(true, true, true, ScriptedModel.WINDOW_TOKENS);
    }

    @Override
    public Multi<ModelEvent> stream(ModelRequest request) {
        return Multi.createFrom().items(() -> next(request).events(NAME, request, true).stream());
    }

    private static Turn next(ModelRequest request) {
        if (!offers(request, "write_file") || !offers(request, "read_file")) {
            return Turn.text(LABEL + "\n\n" + NEXT);
        }
        List<Message> messages = request.messages();
        Message last = messages.isEmpty() ? Message.user("") : messages.get(messages.size() - 1);
        if (last.role() != Role.TOOL) {
            String note = "# Hello from Bridle\n\nThe scripted demo model wrote this file. You can delete it.\n";
            return Turn.of(
                    Block.text(LABEL + " The tools are real, though. First I ask to write `" + FILE
                            + "` in your workspace, which by default waits for your approval."),
                    Block.toolCall(
                            Ids.random("write"),
                            "write_file",
                            Json.object().put("path", FILE).put("content", note)));
        }
        boolean afterWrite = String.valueOf(last.toolCallId()).startsWith("write");
        if (afterWrite && !last.isError()) {
            return Turn.of(
                    Block.text("The file is written. Now I read it back, which needs no approval."),
                    Block.toolCall(
                            Ids.random("read"), "read_file", Json.object().put("path", FILE)));
        }
        String outcome = afterWrite
                ? "Nothing was written. I was told:"
                : last.isError() ? "The file could not be read:" : "This is what `read_file` found on disk:";
        return Turn.text(outcome + "\n\n" + quoted(last.text()) + "\n\nThat ends the scripted demo. " + NEXT);
    }

    private static boolean offers(ModelRequest request, String tool) {
        return request.tools().stream().anyMatch(spec -> spec.name().equals(tool));
    }

    private static String quoted(String text) {
        return text.substring(0, Math.min(text.length(), MAX_QUOTED_CHARS))
                .lines()
                .map(line -> "    " + line)
                .collect(Collectors.joining("\n"));
    }
}
