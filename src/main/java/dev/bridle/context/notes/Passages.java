package dev.bridle.context.notes;

import dev.bridle.schema.Document;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits one note into passages: by heading, and a long section by paragraph. Every line ends up in one. */
final class Passages {
    static final String SOURCE = "source";
    static final String HEADING = "heading";
    static final int MAX_CHARS = 2_000;

    private static final int MAX_HEADING_CHARS = 200;
    private static final Pattern HASHES = Pattern.compile(" {0,3}(#{1,6})\\h(.+)");
    private static final Pattern UNDERLINE = Pattern.compile(" {0,3}(={3,}|-{3,})\\h*");
    private static final Pattern CODE_FENCE = Pattern.compile("\\h*+(`{3,}+(?!.*`)|~{3,}).*");

    private final String source;
    private final List<Document> found = new ArrayList<>();
    private final Map<String, Integer> idUses = new HashMap<>();
    private final NavigableMap<Integer, String> headings = new TreeMap<>();
    private final List<String> section = new ArrayList<>();

    private Passages(String source) {
        this.source = source;
    }

    /** An id is the file and its heading, such as {@code ops/deploy.md#rollback}, so it outlives most edits. */
    static List<Document> of(String source, String text) {
        Passages passages = new Passages(source);
        List<String> lines = text.strip().lines().map(String::stripTrailing).toList();
        if (source.toLowerCase(Locale.ROOT).endsWith(".txt")) {
            passages.section.addAll(lines);
        } else {
            passages.readMarkdown(lines);
        }
        passages.endSection(true);
        return passages.found;
    }

    private void readMarkdown(List<String> lines) {
        int body = frontMatterLength(lines);
        section.addAll(lines.subList(0, body));
        String openFence = "";
        for (String line : lines.subList(body, lines.size())) {
            Matcher fence = CODE_FENCE.matcher(line);
            Matcher hashes = HASHES.matcher(line);
            if (!openFence.isEmpty()) {
                openFence = line.strip().startsWith(openFence) ? "" : openFence;
                section.add(line);
            } else if (fence.matches()) {
                openFence = fence.group(1);
                section.add(line);
            } else if (line.length() <= MAX_HEADING_CHARS && hashes.matches()) {
                startSection(hashes.group(1).length(), hashes.group(2).replaceFirst("\\h#+$", ""));
            } else if (UNDERLINE.matcher(line).matches() && endsWithLoneLine()) {
                startSection(line.contains("=") ? 1 : 2, section.remove(section.size() - 1));
            } else {
                section.add(line);
            }
        }
    }

    /** Front matter is searched as text, for its tags and aliases; its comments and last line are not headings. */
    private static int frontMatterLength(List<String> lines) {
        boolean opens =
                lines.size() > 1 && lines.get(0).equals("---") && lines.get(1).contains(":");
        return opens ? lines.subList(1, lines.size()).indexOf("---") + 2 : 0;
    }

    private boolean endsWithLoneLine() {
        int last = section.size() - 1;
        return last >= 0
                && !section.get(last).isEmpty()
                && section.get(last).length() <= MAX_HEADING_CHARS
                && (last == 0 || section.get(last - 1).isEmpty());
    }

    private void startSection(int level, String heading) {
        endSection(!headings.isEmpty() && level <= headings.lastKey());
        headings.tailMap(level, true).clear();
        headings.put(level, heading.strip());
    }

    /** An empty section is kept only if no subsection will carry its heading. */
    private void endSection(boolean isLeaf) {
        String text = String.join("\n", section).strip();
        section.clear();
        if (text.isEmpty() && isLeaf && !headings.isEmpty()) {
            add("");
        }
        for (int start = 0; start < text.length(); ) {
            int end = endOfPiece(text, start);
            String piece = text.substring(start, end).strip();
            if (!piece.isEmpty()) {
                add(piece);
            }
            start = end;
        }
    }

    private static int endOfPiece(String text, int start) {
        int limit = start + MAX_CHARS;
        if (limit >= text.length()) {
            return text.length();
        }
        int earliest = start + MAX_CHARS / 2;
        String window = text.substring(earliest, limit);
        for (String boundary : List.of("\n\n", "\n", ". ", "。", " ")) {
            int at = window.lastIndexOf(boundary);
            if (at >= 0) {
                return earliest + at + boundary.length();
            }
        }
        return Character.isLowSurrogate(text.charAt(limit)) ? limit - 1 : limit;
    }

    private void add(String content) {
        String id = headings.isEmpty()
                ? source
                : source + "#" + slug(headings.lastEntry().getValue());
        int use = idUses.merge(id, 1, Integer::sum);
        Map<String, String> metadata = Map.of(SOURCE, source, HEADING, String.join(" > ", headings.values()));
        found.add(new Document(use == 1 ? id : id + "~" + use, content, metadata));
    }

    private static String slug(String heading) {
        return heading.toLowerCase(Locale.ROOT)
                .replaceAll("[^\\p{L}\\p{N}]+", "-")
                .replaceAll("^-|-$", "");
    }
}
