package dev.bridle.schema.internal;

import dev.bridle.schema.Rejected;
import java.util.function.Supplier;

/** Refuses input, and says where the fault is. */
public final class Rejections {
    private Rejections() {}

    public static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw Rejected.badInput(otherwise);
        }
    }

    /** Runs a reading step, and puts the place before what it refuses. */
    public static <T> T at(String place, Supplier<T> step) {
        try {
            return step.get();
        } catch (Rejected e) {
            throw Rejected.badInput(place + ": " + e.failure().message());
        }
    }

    /** Runs a step that uses a setting. What it refuses stops the start, under the setting's name. */
    public static <T> T inSetting(String name, Supplier<T> step) {
        try {
            return step.get();
        } catch (Rejected e) {
            throw Rejected.badSetting(name, e.failure().message());
        }
    }
}
