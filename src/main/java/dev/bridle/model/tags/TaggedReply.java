package dev.bridle.model.tags;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.model.ModelEvent;
import dev.bridle.model.ReplyBuilder;
import dev.bridle.schema.Json;
import dev.bridle.schema.Message;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.StopReason;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A reply whose text may hold {@code <think>} and {@code <tool_call>} sections. It reads a character at a time and holds
 * back only what could still become a tag, so a tag may be split anywhere.
 */
public final class TaggedReply extends ReplyBuilder {
    private static final String THINK = "<think>";
    private static final String THINK_END = "</think>";
    private static final String CALL = "<tool_call>";
    private static final String CALL_END = "</tool_call>";
    private static final Pattern NAME = Pattern.compile("\"name\"\\s*:\\s*\"([^\"]{1,200})\"");

    private enum Section {
        TEXT,
        THINK,
        CALL
    }

    private final List<String> openingTags = new ArrayList<>();
    private final StringBuilder possibleTag = new StringBuilder();
    private final StringBuilder content = new StringBuilder();
    private Section section = Section.TEXT;
    private boolean skipSpace;
    private boolean inString;
    private boolean escaped;

    public TaggedReply(
            String model, List<Message> history, Consumer<ModelEvent> events, boolean thinkTags, boolean callTags) {
        super(model, history, events);
        if (thinkTags) {
            openingTags.add(THINK);
        }
        if (callTags) {
            openingTags.add(CALL);
        }
    }

    @Override
    public void text(String piece) {
        for (int i = 0; i < piece.length(); i++) {
            read(piece.charAt(i));
        }
        if (section == Section.CALL) {
            charge(piece.length());
        } else {
            endSection();
        }
    }

    /** Models often stop just before a call's closing tag, so an unclosed section counts. */
    @Override
    public void finish(StopReason reported) {
        if (section != Section.CALL) {
            releasePossibleTag();
        }
        endSection();
        super.finish(reported);
    }

    private void read(char c) {
        if (c == '<') {
            releasePossibleTag();
        }
        if (possibleTag.isEmpty() && (c != '<' || inString)) {
            keep(c);
            return;
        }
        String candidate = possibleTag.append(c).toString();
        List<String> tags =
                switch (section) {
                    case TEXT -> openingTags;
                    case THINK -> List.of(THINK_END);
                    case CALL -> List.of(CALL_END);
                };
        if (tags.contains(candidate)) {
            possibleTag.setLength(0);
            endSection();
            section = candidate.equals(THINK) ? Section.THINK : candidate.equals(CALL) ? Section.CALL : Section.TEXT;
        } else if (tags.stream().noneMatch(tag -> tag.startsWith(candidate))) {
            releasePossibleTag();
        }
    }

    private void releasePossibleTag() {
        for (int i = 0; i < possibleTag.length(); i++) {
            keep(possibleTag.charAt(i));
        }
        possibleTag.setLength(0);
    }

    private void keep(char c) {
        if (section == Section.CALL) {
            // A closing tag inside a JSON string is part of the arguments.
            inString ^= c == '"' && !escaped;
            escaped = inString && !escaped && c == '\\';
        } else if (section == Section.TEXT) {
            if (skipSpace && Character.isWhitespace(c)) {
                return;
            }
            skipSpace = false;
        }
        content.append(c);
    }

    private void endSection() {
        String ended = content.toString();
        content.setLength(0);
        switch (section) {
            case TEXT -> super.text(ended);
            case THINK -> reasoning(ended);
            case CALL -> writtenCall(ended.strip());
        }
        // The blank lines after a section only set it apart.
        skipSpace |= section != Section.TEXT;
    }

    private void writtenCall(String written) {
        try {
            JsonNode call = Json.parse(written);
            JsonNode arguments = call.has("arguments") ? call.path("arguments") : call.path("parameters");
            call(
                    "",
                    call.path("name").asText("unnamed"),
                    arguments.isTextual() ? arguments.textValue() : arguments.toString());
        } catch (Rejected notJson) {
            Matcher name = NAME.matcher(written);
            call("", name.find() ? name.group(1) : "unnamed", written);
        }
    }
}
