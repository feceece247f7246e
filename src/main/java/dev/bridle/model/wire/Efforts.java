package dev.bridle.model.wire;

import java.util.List;

/** The levels of {@code reasoning-effort}, and what each is worth where a vendor takes a number of tokens. */
public final class Efforts {
    public static final List<String> LEVELS = List.of("none", "minimal", "low", "medium", "high", "xhigh", "max");

    private Efforts() {}

    public static int budget(String level) {
        return switch (level) {
            case "none" -> 0;
            case "minimal" -> 1_024;
            case "low" -> 2_048;
            case "medium" -> 8_192;
            case "high" -> 16_384;
            default -> 24_576;
        };
    }
}
