package dev.bridle.tool.permission;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A program and its arguments, without redirections or leading assignments. It has at least one word. */
record SimpleCommand(List<Word> words) {

    /**
     * @param text without its quotes and escapes
     * @param known how much of the text is sure: the shell makes the rest from a variable, a command or a wildcard
     */
    record Word(String source, String text, int known) {
        static final int ALL = Integer.MAX_VALUE;

        boolean isLiteral() {
            return known == ALL;
        }
    }

    String text() {
        return words.stream().map(Word::text).collect(Collectors.joining(" "));
    }

    String source() {
        return words.stream().map(Word::source).collect(Collectors.joining(" "));
    }

    boolean isLiteral() {
        return words.stream().allMatch(Word::isLiteral);
    }

    String knownBeginning() {
        List<String> known = new ArrayList<>();
        for (Word word : words) {
            known.add(word.isLiteral() ? word.text() : word.text().substring(0, word.known()));
            if (!word.isLiteral()) {
                break;
            }
        }
        return String.join(" ", known);
    }

    String program() {
        return words.get(0).text();
    }

    boolean runsAPath() {
        return program().contains("/");
    }

    /** {@code /bin/rm x} as {@code rm x}. */
    SimpleCommand withoutFolder() {
        String name = program().substring(program().lastIndexOf('/') + 1);
        List<Word> renamed = new ArrayList<>(words);
        renamed.set(0, new Word(name, name, words.get(0).isLiteral() ? Word.ALL : 0));
        return new SimpleCommand(renamed);
    }

    SimpleCommand from(int index) {
        return new SimpleCommand(words.subList(index, words.size()));
    }
}
