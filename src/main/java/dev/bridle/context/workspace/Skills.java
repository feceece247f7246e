package dev.bridle.context.workspace;

import dev.bridle.schema.Ids;
import dev.bridle.schema.Json;
import dev.bridle.schema.Rejected;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The skills of a workspace, in the order of their folders.
 *
 * @param problems names each skill that could not be read, with the cause
 */
public record Skills(List<Skill> all, List<String> problems) {
    public static final Skills NONE = new Skills(List.of(), List.of());

    static final String FOLDER = ".agents/skills";
    private static final String FILE = "SKILL.md";
    private static final int MAX_SKILLS = 200;

    public static Skills of(Path workspace) {
        PromptFiles files = new PromptFiles(workspace);
        List<Path> folders;
        try {
            folders = files.children(workspace.resolve(FOLDER)).stream()
                    .filter(child -> !child.getFileName().toString().startsWith(".") && Files.isDirectory(child))
                    .toList();
        } catch (Rejected e) {
            return new Skills(List.of(), List.of(FOLDER + ": " + e.failure().message()));
        }
        List<Skill> skills = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        for (Path folder : folders.subList(0, Math.min(folders.size(), MAX_SKILLS))) {
            try {
                skills.add(read(files, folder, skills));
            } catch (Rejected e) {
                problems.add("%s/%s/%s: %s"
                        .formatted(
                                FOLDER, folder.getFileName(), FILE, e.failure().message()));
            }
        }
        if (folders.size() > MAX_SKILLS) {
            problems.add(FOLDER + ": only the first " + MAX_SKILLS + " skills are read");
        }
        return new Skills(List.copyOf(skills), List.copyOf(problems));
    }

    /** Changes with any skill's name, description or body. */
    public String hash() {
        return Ids.hash(Json.write(all));
    }

    /** By its name or else its folder's, in any letter case. */
    Optional<Skill> named(String name) {
        return all.stream()
                .filter(skill -> skill.name().equalsIgnoreCase(name))
                .findFirst()
                .or(() -> all.stream()
                        .filter(skill -> skill.folder().equalsIgnoreCase(name))
                        .findFirst());
    }

    private static Skill read(PromptFiles files, Path folder, List<Skill> earlier) {
        Path file = files.find(folder, FILE).orElseThrow(() -> Rejected.badInput("no such file"));
        Skill skill = Skill.parse(folder.getFileName().toString(), files.markdown(file));
        for (Skill other : earlier) {
            if (other.name().equalsIgnoreCase(skill.name())) {
                throw Rejected.badInput("has the same name as the skill in " + other.folder());
            }
        }
        return skill;
    }
}
