package dev.bridle.context.workspace;

import dev.bridle.schema.Rejected;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The workspace's {@code AGENTS.md}, or else the file that another tool keeps for the same purpose.
 *
 * @param text empty when there is none
 * @param problems why it was not read, or not read whole
 */
public record Instructions(String text, List<String> problems, String file) {
    private static final List<String> FILES =
            List.of("AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md");
    private static final int MAX_CHARS = 40_000;
    private static final int MAX_IMPORTS = 20;
    private static final Pattern IMPORT = Pattern.compile("(?i)\\h*(?:[-*]\\h+)?@(\\S+\\.md)\\h*");

    /** A code span, in which nothing counts, or a file that a sentence names, as in "See @docs/style.md." */
    private static final Pattern MENTION = Pattern.compile("(?i)`[^`]*+`|(?<![^\\s(*])@([\\w./-]{1,300}\\.md)\\b");

    public Instructions(String text, List<String> problems) {
        this(text, problems, FILES.get(0));
    }

    public static Instructions of(Path workspace) {
        PromptFiles files = new PromptFiles(workspace);
        List<String> problems = new ArrayList<>();
        for (String name : candidatesIn(workspace)) {
            try {
                Optional<Path> file =
                        files.find(workspace.resolve(name).resolveSibling("."), name.replaceFirst(".*/", ""));
                String text = file.map(found -> withImports(files, found, new HashSet<>(), problems))
                        .orElse("");
                if (text.codePointCount(0, text.length()) > MAX_CHARS) {
                    text = text.substring(0, text.offsetByCodePoints(0, MAX_CHARS));
                    problems.add(name + ": only its first " + MAX_CHARS + " characters are shown");
                }
                if (!text.isEmpty()) {
                    return new Instructions(text, problems, name);
                }
            } catch (Rejected e) {
                problems.add(name + ": " + e.failure().message());
            }
        }
        return new Instructions("", problems);
    }

    /** One listing rules most out, where a search for each in any letter case would take several. */
    private static List<String> candidatesIn(Path workspace) {
        String[] present = workspace.toFile().list();
        return present == null
                ? FILES
                : FILES.stream()
                        .filter(name -> Arrays.stream(present).anyMatch(name.split("/", 2)[0]::equalsIgnoreCase))
                        .toList();
    }

    /**
     * Outside code, a line that is only {@code @docs/style.md} stands for that file. A file that a sentence names in that
     * way follows the text, so that it is cut first. Each is read once.
     */
    private static String withImports(PromptFiles files, Path file, Set<Path> read, List<String> problems) {
        if (!read.add(files.inside(file))) {
            return "";
        }
        if (read.size() > MAX_IMPORTS + 1) {
            throw Rejected.badInput("only " + MAX_IMPORTS + " files are imported");
        }
        List<String> lines = new ArrayList<>();
        List<String> mentioned = new ArrayList<>();
        boolean inCode = false;
        for (String line : files.markdown(file).lines().toList()) {
            inCode ^= line.matches("\\h*(```|~~~)[^`]*");
            Matcher imported = IMPORT.matcher(line);
            if (!inCode && imported.matches()) {
                lines.add(
                        imported(files, file, imported.group(1), read, problems).orElse(line));
                continue;
            }
            lines.add(line);
            if (!inCode) {
                MENTION.matcher(line)
                        .results()
                        .map(found -> found.group(1))
                        .filter(Objects::nonNull)
                        .forEach(mentioned::add);
            }
        }
        for (String name : new LinkedHashSet<>(mentioned)) {
            imported(files, file, name, read, problems)
                    .filter(text -> !text.isEmpty())
                    .ifPresent(text -> lines.add("\n@" + name + ":\n" + text));
        }
        return String.join("\n", lines).strip();
    }

    private static Optional<String> imported(
            PromptFiles files, Path from, String name, Set<Path> read, List<String> problems) {
        try {
            return Optional.of(withImports(files, from.resolveSibling(name), read, problems));
        } catch (Rejected | InvalidPathException e) {
            if (problems.size() < MAX_IMPORTS) {
                problems.add("@" + name + ": " + e.getMessage());
            }
            return Optional.empty();
        }
    }
}
