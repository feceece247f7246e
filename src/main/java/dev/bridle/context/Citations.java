package dev.bridle.context;

import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;

/** Finds which of the retrieved files an answer names. */
public final class Citations {
    /** Only ASCII continues a path: Chinese prose puts no space around a file's name. */
    private static final String PATH_START = "(?<![\\w/.-])(?:\\./)?";

    private static final String PATH_END = "(?![A-Za-z0-9/]|\\.\\w)";

    private Citations() {}

    /**
     * The sources that the answer names, in the order given. A source is named by its path; by its file name, if no
     * other source shares that; or by either without the extension in a {@code [[wiki link]]}.
     */
    public static List<String> in(String answer, Collection<String> sources) {
        List<String> distinct = sources.stream().distinct().toList();
        return distinct.stream()
                .filter(source ->
                        names(answer, source) || (hasOwnFileName(source, distinct) && names(answer, fileName(source))))
                .toList();
    }

    private static boolean names(String answer, String path) {
        String wikiLink = "\\[\\[" + Pattern.quote(path.replaceFirst("\\.\\w+$", "")) + "[\\]#|]";
        return Pattern.compile(PATH_START + Pattern.quote(path) + PATH_END + "|" + wikiLink, Pattern.CASE_INSENSITIVE)
                .matcher(answer)
                .find();
    }

    private static boolean hasOwnFileName(String source, List<String> sources) {
        return sources.stream()
                .noneMatch(other -> !other.equals(source) && fileName(other).equalsIgnoreCase(fileName(source)));
    }

    private static String fileName(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }
}
