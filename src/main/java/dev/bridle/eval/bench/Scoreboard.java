package dev.bridle.eval.bench;

import dev.bridle.schema.TokenUsage;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A benchmark's result, group by group.
 *
 * @param unanswered tasks that have no answer yet, and are in no group's figures
 */
public record Scoreboard(
        String measure, boolean official, List<Row> groups, int unanswered, long tokens, long deniedCalls) {
    /** {@code accuracy} is the share of right answers among the scored; absent if none was scored. */
    public record Row(
            String group,
            long right,
            long wrong,
            long unscored,
            @Nullable Double accuracy) {}

    public record Judged(Task task, Answer answer, Verdict verdict) {
        static Judged of(Task task, Answer answer) {
            return new Judged(task, answer, task.judge(answer));
        }
    }

    public static Scoreboard of(TaskSet set, List<Judged> judged, int unanswered) {
        Map<String, List<Verdict>> verdicts = judged.stream()
                .collect(Collectors.groupingBy(
                        one -> one.task().group(),
                        LinkedHashMap::new,
                        Collectors.mapping(Judged::verdict, Collectors.toList())));
        List<Row> rows = new ArrayList<>();
        verdicts.forEach((group, all) -> {
            long right = all.stream().filter(Verdict.RIGHT::equals).count();
            long wrong = all.stream().filter(Verdict.WRONG::equals).count();
            Double accuracy = right + wrong == 0 ? null : (double) right / (right + wrong);
            rows.add(new Row(group, right, wrong, all.size() - right - wrong, accuracy));
        });
        return new Scoreboard(
                set.measure(),
                set.official(),
                rows,
                unanswered,
                judged.stream()
                        .mapToLong(one -> TokenUsage.spent(one.answer().usage()))
                        .sum(),
                judged.stream()
                        .mapToLong(
                                one -> Objects.requireNonNullElse(one.answer().deniedCalls(), 0L))
                        .sum());
    }

    public String toText() {
        int width = groups.stream().mapToInt(row -> row.group().length()).reduce("Group".length(), Math::max);
        String columns = "%-" + width + "s  %6s  %6s  %8s  %8s\n";
        StringBuilder text = new StringBuilder(columns.formatted("Group", "Right", "Wrong", "Unscored", "Accuracy"));
        for (Row row : groups) {
            String accuracy = row.accuracy() == null ? "-" : String.format(Locale.ROOT, "%.1f%%", row.accuracy() * 100);
            text.append(columns.formatted(row.group(), row.right(), row.wrong(), row.unscored(), accuracy));
        }
        text.append('\n').append(official ? "" : "Not the official measure. ").append(measure);
        if (deniedCalls > 0) {
            text.append("\nTool calls denied: " + deniedCalls + ". Nobody can be asked; see bridle.permissions.allow.");
        }
        if (unanswered > 0) {
            text.append("\nTasks with no answer: " + unanswered + ". The same command tries them again.");
        }
        return text.toString();
    }
}
