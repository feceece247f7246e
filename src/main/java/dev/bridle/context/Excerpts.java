package dev.bridle.context;

import dev.bridle.schema.Block;
import dev.bridle.schema.Message;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Shortens history to a number of tokens without a model. */
final class Excerpts {
    private static final String GAP = " [...] ";
    private static final long LEAST_PER_MESSAGE = 40;

    private Excerpts() {}

    /** The earlier summary and the messages as plain text. The longest messages give way first. */
    static String of(@Nullable String summary, List<Message> messages, long maxTokens) {
        String earlier = summary == null ? "" : clip(summary, messages.isEmpty() ? maxTokens : maxTokens / 2) + "\n\n";
        List<String> texts = messages.stream().map(Excerpts::describe).toList();
        long room = maxTokens - Tokens.of(earlier);
        long each = Math.max(LEAST_PER_MESSAGE, fairShare(texts, room - texts.size()));
        String later = texts.stream().map(text -> clip(text, each)).collect(Collectors.joining("\n\n"));
        return clip((earlier + clip(later, room)).strip(), maxTokens);
    }

    /** The text, or its head and tail within the limit. */
    static String clip(String text, long maxTokens) {
        if (Tokens.of(text) <= maxTokens) {
            return text;
        }
        long half = (maxTokens - Tokens.of(GAP)) / 2;
        return half < 1 ? Tokens.head(text, maxTokens) : Tokens.head(text, half) + GAP + Tokens.tail(text, half);
    }

    /** The largest size for one text at which all of them fit. */
    private static long fairShare(List<String> texts, long room) {
        long[] sizes = texts.stream().mapToLong(Tokens::of).sorted().toArray();
        long left = room;
        for (int i = 0; i < sizes.length; i++) {
            long share = left / (sizes.length - i);
            if (sizes[i] > share) {
                return share;
            }
            left -= sizes[i];
        }
        return room;
    }

    private static String describe(Message message) {
        StringBuilder text = new StringBuilder(message.role().name().toLowerCase(Locale.ROOT));
        text.append(message.isError() ? " (failed):" : ":");
        for (Block block : message.content()) {
            if (block instanceof Block.Text words) {
                text.append(' ').append(words.text());
            } else if (block instanceof Block.ToolCall call) {
                text.append(" [calls %s %s]".formatted(call.name(), call.inputOrEmpty()));
            } else if (block instanceof Block.Image) {
                text.append(" [image]");
            }
        }
        return text.toString();
    }
}
