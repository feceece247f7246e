package dev.bridle.context;

import java.util.List;
import java.util.StringJoiner;

/** Compares two texts by their longest common sequence of lines. */
final class LineDiff {
    /** Past this many pairs of lines, only equal lines at the start are matched. */
    private static final long MAX_PAIRS = 4_000_000;

    private LineDiff() {}

    /** Every line of both, after {@code -} if it was removed, {@code +} if it was added, and a space otherwise. */
    static String between(String from, String to) {
        List<String> old = from.lines().toList();
        List<String> now = to.lines().toList();
        int[][] common = (long) old.size() * now.size() <= MAX_PAIRS ? commonLengths(old, now) : null;
        StringJoiner diff = new StringJoiner("\n");
        int i = 0;
        int j = 0;
        while (i < old.size() || j < now.size()) {
            if (i < old.size() && j < now.size() && old.get(i).equals(now.get(j))) {
                diff.add(" " + old.get(i++));
                j++;
            } else if (j == now.size()
                    || (i < old.size() && (common == null || common[i + 1][j] >= common[i][j + 1]))) {
                diff.add("-" + old.get(i++));
            } else {
                diff.add("+" + now.get(j++));
            }
        }
        return diff.toString();
    }

    /** At [i][j], how many lines the two have in common from line i and line j on. */
    private static int[][] commonLengths(List<String> old, List<String> now) {
        int[][] common = new int[old.size() + 1][now.size() + 1];
        for (int i = old.size() - 1; i >= 0; i--) {
            for (int j = now.size() - 1; j >= 0; j--) {
                common[i][j] = old.get(i).equals(now.get(j))
                        ? common[i + 1][j + 1] + 1
                        : Math.max(common[i + 1][j], common[i][j + 1]);
            }
        }
        return common;
    }
}
