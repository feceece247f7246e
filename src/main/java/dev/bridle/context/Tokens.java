package dev.bridle.context;

import dev.bridle.schema.Block;
import dev.bridle.schema.Message;

/** Estimates tokens without a vendor's tokenizer: four ASCII characters a token, and any other character one. */
public final class Tokens {
    private static final int PER_MESSAGE = 8;
    private static final int PER_IMAGE = 1_600;

    private Tokens() {}

    public static long of(String text) {
        long quarters = 0;
        for (int i = 0; i < text.length(); i++) {
            quarters += quartersOf(text.charAt(i));
        }
        return (quarters + 3) / 4;
    }

    public static long of(Message message) {
        return PER_MESSAGE + message.content().stream().mapToLong(Tokens::of).sum();
    }

    /** The longest start of the text that is within the limit and splits no character. */
    static String head(String text, long maxTokens) {
        int end = 0;
        long left = maxTokens * 4;
        while (end < text.length() && quartersOf(text.charAt(end)) <= left) {
            left -= quartersOf(text.charAt(end++));
        }
        return text.substring(0, end > 0 && Character.isHighSurrogate(text.charAt(end - 1)) ? end - 1 : end);
    }

    /** As {@link #head}, from the other end. Reversing keeps surrogate pairs in order. */
    static String tail(String text, long maxTokens) {
        return reversed(head(reversed(text), maxTokens));
    }

    private static String reversed(String text) {
        return new StringBuilder(text).reverse().toString();
    }

    private static int quartersOf(char character) {
        return character < 128 ? 1 : 4;
    }

    private static long of(Block block) {
        if (block instanceof Block.Text text) {
            return of(text.text());
        }
        if (block instanceof Block.Reasoning reasoning) {
            return of(reasoning.text());
        }
        if (block instanceof Block.ToolCall call) {
            return 2 * PER_MESSAGE + of(call.name() + call.inputOrEmpty());
        }
        return PER_IMAGE;
    }
}
