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
            quarters += text.charAt(i) < 128 ? 1 : 4;
        }
        return (quarters + 3) / 4;
    }

    public static long of(Message message) {
        return PER_MESSAGE + message.content().stream().mapToLong(Tokens::of).sum();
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
