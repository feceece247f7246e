package dev.bridle.context;

import static dev.bridle.context.TestFiles.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bridle.config.ContextSettings;
import dev.bridle.config.TestSettings;
import dev.bridle.context.memory.Memories;
import dev.bridle.context.notes.Notes;
import dev.bridle.store.Database;
import dev.bridle.store.TestDatabases;
import dev.bridle.telemetry.Secrets;
import dev.bridle.tool.Workspace;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BriefingsTest {
    private static final String SKILL = "---\ndescription: Ship it\n---\nskill-body\n";

    private final ContextSettings settings = TestSettings.of(
            ContextSettings.class,
            Map.of("bridle.agents.help.tools", "search_*", "bridle.agents.help.require-sources", "true"));
    private final Agents agents = new Agents(settings);
    private final Secrets secrets = new Secrets();

    @TempDir
    Path folder;

    private Database database;
    private Memories memories;
    private Briefings briefings;

    @BeforeEach
    void open() {
        database = TestDatabases.SQLITE.open(folder.resolve("data"));
        memories = new Memories(database, secrets);
        briefings = new Briefings(
                agents,
                new PromptVersions(agents, database, secrets),
                memories,
                new Notes(settings, database),
                secrets);
    }

    @AfterEach
    void close() {
        database.close();
    }

    @Test
    void theSameFilesGiveTheSameBriefingInAnyFolderWhateverSavedThem() {
        memories.remember("ada", "Likes tea.").await().indefinitely();
        write(folder, "one/AGENTS.md", "Answer in haiku.\nAlways.\n");
        write(folder, "one/.agents/skills/release/SKILL.md", SKILL);
        write(folder, "two/agents.md", "\uFEFFAnswer in haiku.\r\nAlways.\r\n\r\n");
        write(folder, "two/.agents/skills/release/skill.md", "\uFEFF" + SKILL.replace("\n", "\r\n"));

        Briefing briefing = build("default", "one");

        assertThat(briefing).isEqualTo(build("default", "two"));
        assertThat(briefing.parts())
                .extracting(ContextPart::name)
                .containsExactly("prompt", "agents_md", "skills", "memory");
        assertThat(textOf(briefing))
                .contains("haiku", "- release: Ship it", "- Likes tea.")
                .doesNotContain("skill-body");
    }

    @Test
    void aSkillsBodyIsPartOfItsHash() {
        write(folder, "w/.agents/skills/release/SKILL.md", SKILL);
        Briefing before = build("default", "w");
        write(folder, "w/.agents/skills/release/SKILL.md", SKILL + "One more step.");

        assertThat(build("default", "w").skillSetHash()).isNotEqualTo(before.skillSetHash());
    }

    @Test
    void anAgentIsToldToCiteAndNotOfSkillsThatItCannotLoad() {
        write(folder, "w/.agents/skills/release/SKILL.md", SKILL);

        assertThat(build("help", "w").parts()).extracting(ContextPart::name).containsExactly("prompt", "sources");
    }

    @Test
    void secretsAreMasked() {
        secrets.add("deploy-key-12345");
        write(folder, "w/AGENTS.md", "Log in with deploy-key-12345.");

        assertThat(textOf(build("default", "w"))).contains(Secrets.MASK).doesNotContain("deploy-key-12345");
    }

    @Test
    void whatCannotBeReadIsNamedWithoutAPathOfThisMachine() throws IOException {
        write(folder, "w/.agents/skills/wide/SKILL.md", SKILL.getBytes(StandardCharsets.UTF_16));
        write(folder, "elsewhere/SKILL.md", SKILL);
        Files.createSymbolicLink(folder.resolve("w/.agents/skills/linked"), folder.resolve("elsewhere"));
        Files.createSymbolicLink(folder.resolve("w/AGENTS.md"), write(folder, "w/.env", "private-words"));

        assertThat(textOf(build("default", "w")))
                .contains(
                        "wide/SKILL.md: is not UTF-8",
                        "linked/SKILL.md: does not lead to a file inside the workspace",
                        "AGENTS.md: is a link to a file that is not Markdown")
                .doesNotContain("Ship it", "private-words", folder.toString());
    }

    @Test
    void longInstructionsAreCutAndSaySo() {
        write(folder, "w/AGENTS.md", "first " + "x".repeat(50_000) + " the-end");

        assertThat(textOf(build("default", "w")))
                .contains("first x", "only its first 40000")
                .doesNotContain("the-end");
    }

    private Briefing build(String agent, String workspace) {
        return briefings
                .build(agents.get(agent), new Workspace("ada", folder.resolve(workspace), null), "session")
                .await()
                .indefinitely();
    }

    private static String textOf(Briefing briefing) {
        return Briefing.systemPrompt(briefing.parts());
    }
}
