package dev.bridle.tool.builtin;

import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Shows a model whose text was not found what it may have meant. */
final class ClosestText {
    private static final int COMPARED_LINES = 8;
    private static final int SHOWN_LINES = 30;
    private static final int SHOWN_LINE_CHARS = 1_000;
    private static final double LEAST_LIKENESS = 0.4;

    private ClosestText() {}

    /** The lines that are most like the wanted ones, after a sentence that says where they are; or nothing. */
    static String in(String text, String wanted) {
        List<String> lines = text.lines().toList();
        List<String> sought = wanted.strip().lines().toList();
        List<BitSet> pairs =
                sought.stream().limit(COMPARED_LINES).map(ClosestText::pairs).toList();
        double[] scores = new double[lines.size()];
        for (int i = 0; i < lines.size(); i++) {
            BitSet line = pairs(lines.get(i));
            for (int j = 0; j < pairs.size() && j <= i; j++) {
                BitSet shared = (BitSet) line.clone();
                shared.and(pairs.get(j));
                scores[i - j] += (2.0 * shared.cardinality() + 0.5)
                        / (line.cardinality() + pairs.get(j).cardinality() + 0.5);
            }
        }
        int best = IntStream.range(0, scores.length)
                .reduce((one, other) -> scores[other] > scores[one] ? other : one)
                .orElse(-1);
        if (best < 0 || pairs.isEmpty() || scores[best] < LEAST_LIKENESS * pairs.size()) {
            return "";
        }
        // Lines are shown whole or not at all, since half of a secret would not be masked.
        return lines.stream()
                .skip(best)
                .limit(Math.min(sought.size(), SHOWN_LINES))
                .map(line -> line.length() > SHOWN_LINE_CHARS ? "[a long line]" : line)
                .collect(Collectors.joining("\n", "The closest text begins at line " + (best + 1) + ":\n", ""));
    }

    /** The pairs of neighbouring characters, hashed. */
    private static BitSet pairs(String line) {
        String text = line.strip();
        BitSet pairs = new BitSet();
        for (int i = 1; i < text.length(); i++) {
            pairs.set((text.charAt(i - 1) * 67 + text.charAt(i)) % 2048);
        }
        return pairs;
    }
}
