package dev.bridle.eval.bench;

import dev.bridle.schema.Rejected;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A benchmark's tasks.
 *
 * @param measure what the score counts, and how it differs from the benchmark's own
 * @param official whether answers are judged by the benchmark's own rule
 */
public record TaskSet(List<Task> tasks, String measure, boolean official) {
    public TaskSet {
        tasks = List.copyOf(tasks);
        if (tasks.isEmpty()) {
            throw Rejected.badInput("the benchmark's data holds no tasks");
        }
        Set<String> ids = new HashSet<>();
        for (Task task : tasks) {
            if (!ids.add(task.id())) {
                throw Rejected.badInput("the benchmark's data holds the task '" + task.id() + "' twice");
            }
        }
    }

    /** The first {@code limit} tasks of each of these groups, or of every group if none is named. */
    public TaskSet slice(List<String> groups, int limit) {
        List<String> known = tasks.stream().map(Task::group).distinct().toList();
        for (String group : groups) {
            if (!known.contains(group)) {
                throw Rejected.badInput("there is no group '" + group + "'; the data has " + String.join(", ", known));
            }
        }
        Map<String, Integer> seen = new HashMap<>();
        List<Task> chosen = new ArrayList<>();
        for (Task task : tasks) {
            if ((groups.isEmpty() || groups.contains(task.group()))
                    && seen.merge(task.group(), 1, Integer::sum) <= limit) {
                chosen.add(task);
            }
        }
        return new TaskSet(chosen, measure, official);
    }
}
