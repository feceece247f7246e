package dev.bridle.agent;

import dev.bridle.telemetry.Secrets;
import java.util.function.ObjIntConsumer;

/** A streamed text, masked, and shown in pieces that each know where they begin. */
public final class MaskedText {
    private final Secrets.Stream mask;
    private final ObjIntConsumer<String> show;
    private final StringBuilder text = new StringBuilder();
    private int shown;

    public MaskedText(Secrets secrets, ObjIntConsumer<String> show) {
        this.mask = secrets.stream();
        this.show = show;
    }

    public void push(String piece) {
        text.append(mask.push(piece));
        // Half of a surrogate pair has no UTF-8 form, so it waits for its other half.
        boolean endsInHalf = !text.isEmpty() && Character.isHighSurrogate(text.charAt(text.length() - 1));
        showUpTo(text.length() - (endsInHalf ? 1 : 0));
    }

    /** Shows what was held back, and gives the whole. */
    public String finish() {
        text.append(mask.flush());
        showUpTo(text.length());
        return text.toString();
    }

    private void showUpTo(int end) {
        if (end > shown) {
            int begin = shown;
            shown = end;
            show.accept(text.substring(begin, end), begin);
        }
    }
}
