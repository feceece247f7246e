package dev.bridle.context.workspace;

import dev.bridle.schema.Rejected;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The workspace's {@code AGENTS.md}.
 *
 * @param text empty when there is none
 * @param problems why it was not read, or not read whole
 */
public record Instructions(String text, List<String> problems) {
    private static final String FILE = "AGENTS.md";
    private static final int MAX_CHARS = 40_000;

    public static Instructions of(Path workspace) {
        PromptFiles files = new PromptFiles(workspace);
        try {
            Optional<Path> file = files.find(workspace, FILE);
            String text = file.map(files::markdown).orElse("").strip();
            if (text.codePointCount(0, text.length()) <= MAX_CHARS) {
                return new Instructions(text, List.of());
            }
            return new Instructions(
                    text.substring(0, text.offsetByCodePoints(0, MAX_CHARS)),
                    List.of(FILE + ": only its first " + MAX_CHARS + " characters are shown"));
        } catch (Rejected e) {
            return new Instructions("", List.of(FILE + ": " + e.failure().message()));
        }
    }
}
