package dev.bridle.model.wire;

import dev.bridle.schema.Ids;
import dev.bridle.schema.ToolSpec;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Maps tool names to what every vendor accepts, {@code [A-Za-z_][A-Za-z0-9_-]{0,63}}, and back. */
public final class ToolNames {
    private static final Pattern UNFIT = Pattern.compile("[^A-Za-z0-9_-]");
    private static final Pattern FIT_START = Pattern.compile("[A-Za-z_]");
    private static final int MAX_LENGTH = 64;
    private static final int HASH_LENGTH = 8;

    private final Map<String, String> toWire = new HashMap<>();
    private final Map<String, String> fromWire = new HashMap<>();

    public ToolNames(List<ToolSpec> tools) {
        Set<String> taken = new HashSet<>();
        tools.forEach(tool -> taken.add(tool.name()));
        for (ToolSpec tool : tools) {
            String wire = acceptable(tool.name());
            if (!wire.equals(tool.name()) && !taken.add(wire)) {
                wire = hashed(wire, tool.name());
            }
            toWire.put(tool.name(), wire);
            fromWire.put(wire, tool.name());
        }
    }

    /** The tool's own name, for the one that a model called. */
    public String original(String wireName) {
        return fromWire.getOrDefault(wireName, wireName);
    }

    /** A history may also name tools that are not on offer. */
    String wire(String name) {
        return toWire.computeIfAbsent(name, ToolNames::acceptable);
    }

    private static String acceptable(String name) {
        String plain = UNFIT.matcher(name).replaceAll("_");
        plain = FIT_START.matcher(plain).lookingAt() ? plain : "_" + plain;
        return plain.length() > MAX_LENGTH ? hashed(plain, name) : plain;
    }

    private static String hashed(String plain, String name) {
        String head = plain.substring(0, Math.min(plain.length(), MAX_LENGTH - HASH_LENGTH - 1));
        return head + "_" + Ids.hash(name).substring(0, HASH_LENGTH);
    }
}
