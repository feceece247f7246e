package dev.bridle.eval.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.agent.Command;
import dev.bridle.schema.Json;
import dev.bridle.schema.Rejected;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** SWE-bench: the agent fixes a real issue, and its changes become a prediction for the official harness. */
public final class SweBench implements Benchmark {
    private static final Pattern REPOSITORY = Pattern.compile("\\w[\\w.-]*/\\w[\\w.-]*");
    private static final Pattern COMMIT = Pattern.compile("[0-9a-f]{40}");
    private static final String PROMPT = """
            The workspace is a checkout of %s. Change its source so that the issue below is resolved. Leave your \
            changes in the files, and remove any scratch files that you make.

            %s""";

    private final @Nullable Path checkouts;

    /** {@code checkouts} holds a clone of each repository, as {@code owner__name}, {@code owner/name} or {@code name}. */
    public SweBench(@Nullable Path checkouts) {
        this.checkouts = checkouts;
    }

    @Override
    public TaskSet read(Path file) {
        return new TaskSet(
                DataFiles.records(file, this::issue),
                "Patches are not scored here: give the predictions file to the official SWE-bench harness.",
                false);
    }

    @Override
    public Optional<JsonNode> prediction(Answer answer) {
        return Optional.of(Json.object()
                .put("instance_id", answer.id())
                .put("model_name_or_path", answer.by())
                .put("model_patch", answer.patch()));
    }

    /** The reference fix, the hints and the tests are never read, so they cannot reach the agent. */
    private Task issue(JsonNode record) {
        String repository = DataFiles.text(record, "repo");
        String commit = DataFiles.text(record, "base_commit");
        if (!REPOSITORY.matcher(repository).matches() || !COMMIT.matcher(commit).matches()) {
            throw Rejected.badInput("'repo' must be owner/name, and 'base_commit' a whole commit hash");
        }
        return new Issue(
                DataFiles.text(record, "instance_id"),
                repository,
                commit,
                DataFiles.text(record, "problem_statement"),
                checkouts);
    }

    private record Issue(
            String id,
            String group,
            String commit,
            String statement,
            @Nullable Path checkouts) implements Task {
        @Override
        public void checkReady() {
            Path clone = findClone();
            if (!WorkingCopy.hasCommit(clone, commit)) {
                throw Rejected.badInput(clone + ": lacks the commit " + commit + " of '" + id + "'; fetch it");
            }
        }

        @Override
        public Answer attempt(Contestant contestant) {
            return Scratch.run(folder -> {
                WorkingCopy copy = WorkingCopy.of(findClone(), commit, folder);
                AgentWork work = contestant.work(copy.files(), Command.Prompt.of(PROMPT.formatted(group, statement)));
                return work.answer(id, work.end().text(), null, copy.changes());
            });
        }

        @Override
        public Verdict judge(Answer answer) {
            return Verdict.UNSCORED;
        }

        private Path findClone() {
            if (checkouts == null) {
                throw Rejected.badInput("SWE-bench needs --checkouts: a folder with a clone of each repository");
            }
            List<String> names = List.of(group.replace("/", "__"), group, group.substring(group.indexOf('/') + 1));
            return names.stream()
                    .map(checkouts::resolve)
                    .filter(folder -> Files.exists(folder.resolve(".git")))
                    .findFirst()
                    .orElseThrow(() -> Rejected.badInput(
                            checkouts + ": holds no clone of " + group + " as any of " + String.join(", ", names)));
        }
    }
}
