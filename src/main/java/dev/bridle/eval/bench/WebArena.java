package dev.bridle.eval.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.agent.Command;
import dev.bridle.agent.Event;
import dev.bridle.schema.Rejected;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** WebArena, for an agent that has a browser through MCP. The code that some tasks carry is never run. */
public final class WebArena implements Benchmark {
    private static final Pattern PLACEHOLDER = Pattern.compile("__([A-Z]+(?:_[A-Z]+)*)__");

    /** How Playwright's MCP server reports where the browser is. */
    private static final Pattern PAGE_URL = Pattern.compile("(?m)^- Page URL: (\\S+)");

    private static final String PROMPT = """
            Do this task with the browser, starting at %s

            %s

            Leave the browser on the page where the task ends, and end your reply with these two lines:
            FINAL URL: that page's address
            FINAL ANSWER: only the value that was asked for, or N/A if the task cannot be done""";

    private final Map<String, String> sites = new TreeMap<>();

    /** {@code sites} gives the address for each placeholder, such as {@code SHOPPING} for {@code __SHOPPING__}. */
    public WebArena(Map<String, String> sites) {
        sites.forEach(
                (name, address) -> this.sites.put(name.toUpperCase(Locale.ROOT), address.replaceFirst("/+$", "")));
    }

    @Override
    public TaskSet read(Path file) {
        return new TaskSet(
                DataFiles.records(file, this::task),
                "Success on the tasks that WebArena judges by string or address alone. Those that need its judge"
                        + " model or a page's content are unscored.",
                false);
    }

    private Task task(JsonNode record) {
        JsonNode eval = record.path("eval");
        List<String> evaluators = DataFiles.list(eval, "eval_types").stream()
                .map(JsonNode::asText)
                .toList();
        return new WebTask(
                DataFiles.text(record, "task_id"),
                String.join(
                        "+",
                        DataFiles.list(record, "sites").stream()
                                .map(JsonNode::asText)
                                .toList()),
                PROMPT.formatted(
                        DataFiles.text(record, "start_url").replace("|AND|", "and"), DataFiles.text(record, "intent")),
                evaluators,
                eval.path("reference_answers"),
                evaluators.contains("url_match") ? DataFiles.text(eval, "reference_url") : "",
                sites);
    }

    private record WebTask(
            String id,
            String group,
            String prompt,
            List<String> evaluators,
            JsonNode answers,
            String address,
            Map<String, String> sites)
            implements Task {
        @Override
        public void checkReady() {
            located(prompt + address + answers);
        }

        @Override
        public Answer attempt(Contestant contestant) {
            return Scratch.run(folder -> {
                AgentWork work = contestant.work(folder, Command.Prompt.of(located(prompt)));
                String url = work.only(Event.ToolResult.class)
                        .flatMap(result -> PAGE_URL.matcher(result.content()).results())
                        .map(found -> found.group(1))
                        .reduce((earlier, later) -> later)
                        .or(() -> work.labelled("FINAL URL"))
                        .orElse("");
                return work.answer(
                        id, work.labelled("FINAL ANSWER").orElse(work.end().text()), url, null);
            });
        }

        /** A task that can be judged only in part is left out whole: it could fail and never pass. */
        @Override
        public Verdict judge(Answer answer) {
            boolean byString = evaluators.contains("string_match");
            if (evaluators.isEmpty()
                    || !List.of("string_match", "url_match").containsAll(evaluators)
                    || (byString && WebArenaRules.needsJudge(answers))) {
                return Verdict.UNSCORED;
            }
            boolean textHolds = !byString
                    || WebArenaRules.textMatches(answers, this::located, answer.needed("text", answer.text()));
            boolean addressHolds = !evaluators.contains("url_match")
                    || WebArenaRules.addressMatches(located(address), answer.needed("url", answer.url()));
            return Verdict.of(textHolds && addressHolds);
        }

        private String located(String text) {
            return PLACEHOLDER.matcher(text).replaceAll(site -> {
                String given = sites.get(site.group(1));
                if (given == null) {
                    throw Rejected.badInput("the task '" + id + "' needs --site " + site.group(1) + "=ADDRESS");
                }
                return Matcher.quoteReplacement(given);
            });
        }
    }
}
