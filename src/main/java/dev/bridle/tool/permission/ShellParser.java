package dev.bridle.tool.permission;

import dev.bridle.tool.permission.SimpleCommand.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Splits a bash line into simple commands. It knows quoting, operators, redirections, here-documents and substitutions;
 * at anything else it notes that it has not understood, and reads on for what it can still find.
 */
final class ShellParser {
    private static final int MAX_DEPTH = 20;
    private static final String WORD_ENDS = " \t\n;&|()<>";
    private static final Set<String> KEYWORDS =
            Set.of("if", "then", "elif", "else", "fi", "while", "until", "do", "done", "{", "}", "!");
    private static final Set<String> UNKNOWN_KEYWORDS = Set.of("case", "select", "function", "coproc", "[[");
    private static final Pattern ASSIGNMENT = Pattern.compile("\\w+(\\[.*])?\\+?=.*", Pattern.DOTALL);
    private static final Pattern REDIRECTION = Pattern.compile("(?:\\d{0,9}|&|\\{\\w+})(<<<|<<-?|[<>]&|<>|>[>|]|[<>])");
    private static final Pattern VARIABLE =
            Pattern.compile("\\$(\\w+|[-@*#?$!]|\\{#?\\w+([-:=+?#%/,^][-\\w .:/*%#]*)?})");
    private static final Pattern SUBSTITUTION_START = Pattern.compile("`|\\$[({\\[]|\\\\$");

    private record HereDocument(Word delimiter, boolean stripsTabs) {}

    private final String line;
    private final List<SimpleCommand> commands = new ArrayList<>();
    private final List<HereDocument> hereDocuments = new ArrayList<>();
    private int at;
    private int depth;
    private boolean plain = true;
    private boolean understood = true;

    private ShellParser(String line) {
        this.line = line;
    }

    static ShellParser parse(String line) {
        ShellParser parser = new ShellParser(line);
        parser.readList(false);
        parser.understood &= parser.hereDocuments.isEmpty() && line.indexOf('\0') < 0;
        return parser;
    }

    List<SimpleCommand> commands() {
        return commands;
    }

    boolean isPlain() {
        return plain && understood;
    }

    boolean isUnderstood() {
        return understood;
    }

    private void readList(boolean inParentheses) {
        List<Word> words = new ArrayList<>();
        while (at < line.length()) {
            char next = line.charAt(at);
            if (next == ' ' || next == '\t') {
                at++;
            } else if (line.startsWith("\\\n", at)) {
                at += 2;
            } else if (next == '#') {
                at = endOfLine();
            } else if (line.startsWith("<(", at) || line.startsWith(">(", at)) {
                words.add(new Word("<()", "<()", 0));
                readNested(2);
            } else if (next == '(') {
                // After a word it defines a function or an array, and doubled it is arithmetic.
                understood &= !line.startsWith("((", at) && words.stream().allMatch(w -> KEYWORDS.contains(w.source()));
                endCommand(words);
                readNested(1);
            } else if (!readRedirection()) {
                if (WORD_ENDS.indexOf(next) < 0) {
                    words.add(readWord());
                    continue;
                }
                at++;
                endCommand(words);
                if (next == '\n') {
                    skipHereDocuments();
                } else if (next == ')' && inParentheses) {
                    return;
                }
                understood &= next != ')';
            }
        }
        understood &= !inParentheses;
        endCommand(words);
    }

    private void readNested(int openerLength) {
        plain = false;
        at += openerLength;
        if (depth++ < MAX_DEPTH) {
            readList(true);
        } else {
            understood = false;
            at = line.length();
        }
        depth--;
    }

    private void endCommand(List<Word> words) {
        int start = 0;
        for (; start < words.size(); start++) {
            String first = words.get(start).source();
            if (first.equals("for")) {
                start += 1; // The variable and the list remain, as a command that names no program.
            } else if (UNKNOWN_KEYWORDS.contains(first)) {
                understood = false;
            } else if (!KEYWORDS.contains(first) && !ASSIGNMENT.matcher(first).matches()) {
                break;
            }
            plain = false;
        }
        if (start < words.size()) {
            SimpleCommand command = new SimpleCommand(List.copyOf(words.subList(start, words.size())));
            plain &= words.get(start).isLiteral() && !command.program().contains(" ");
            commands.add(command);
        }
        words.clear();
    }

    private boolean readRedirection() {
        Matcher operator = REDIRECTION.matcher(line).region(at, line.length());
        if (!operator.lookingAt()) {
            return false;
        }
        plain = false;
        at = operator.end();
        while (line.startsWith(" ", at) || line.startsWith("\t", at)) {
            at++;
        }
        Word target = readWord();
        if (operator.group(1).matches("<<-?")) {
            understood &= target.isLiteral();
            hereDocuments.add(new HereDocument(target, operator.group(1).endsWith("-")));
        }
        return true;
    }

    private void skipHereDocuments() {
        for (HereDocument document : hereDocuments) {
            Word delimiter = document.delimiter();
            boolean expands = delimiter.source().equals(delimiter.text());
            while (at < line.length()) {
                String text = line.substring(at, endOfLine());
                at = Math.min(endOfLine() + 1, line.length());
                if ((document.stripsTabs() ? text.replaceFirst("^\t+", "") : text).equals(delimiter.text())) {
                    break;
                }
                understood &= !(expands && SUBSTITUTION_START.matcher(text).find());
            }
        }
        hereDocuments.clear();
    }

    private Word readWord() {
        int start = at;
        StringBuilder text = new StringBuilder();
        int known = Word.ALL;
        boolean quoted = false;
        while (at < line.length() && (quoted || WORD_ENDS.indexOf(line.charAt(at)) < 0)) {
            char next = line.charAt(at);
            if (next == '$' || next == '`') {
                known = Math.min(known, text.length());
                int from = at;
                readExpansion(quoted);
                text.append(line, from, at);
            } else if (next == '"') {
                quoted = !quoted;
                at++;
            } else if (next == '\'' && !quoted) {
                text.append(readUntil('\'', false));
            } else if (next == '\\' && at + 1 < line.length()) {
                char escaped = line.charAt(at + 1);
                if (escaped != '\n') {
                    text.append(quoted && "$`\"\\".indexOf(escaped) < 0 ? "\\" : "")
                            .append(escaped);
                }
                at += 2;
            } else {
                if (!quoted && "*?[{~".indexOf(next) >= 0) {
                    known = Math.min(known, text.length());
                }
                text.append(next);
                at++;
            }
        }
        understood &= !quoted;
        // A continued line may split a keyword or an assignment anywhere.
        String source = line.substring(start, at);
        understood &= !source.contains("\\\n");
        return new Word(source, text.toString(), source.equals("[") || source.equals("{}") ? Word.ALL : known);
    }

    private void readExpansion(boolean quoted) {
        Matcher variable = VARIABLE.matcher(line).region(at, line.length());
        if (line.startsWith("`", at)) {
            String body = readUntil('`', true);
            ShellParser inner = parse(body.replace("`", " "));
            commands.addAll(inner.commands);
            understood &= inner.understood && !body.contains("\\");
        } else if (line.startsWith("$(", at)) {
            understood &= !line.startsWith("$((", at);
            readNested(2);
        } else if (line.startsWith("$'", at) && !quoted) {
            at++;
            readUntil('\'', true);
        } else if (variable.lookingAt()) {
            at = variable.end();
        } else {
            at++;
            understood &= !line.startsWith("{", at) && !line.startsWith("[", at);
            if (at == line.length() || line.charAt(at) == ' ' || (quoted && line.charAt(at) == '"')) {
                return; // A lone dollar sign, as at the end of a regular expression.
            }
        }
        plain = false;
    }

    /** Reads from an opening quote past its closing one, and gives what lies between. */
    private String readUntil(char quote, boolean escapes) {
        int start = ++at;
        while (at < line.length() && line.charAt(at) != quote) {
            at += escapes && line.charAt(at) == '\\' ? 2 : 1;
        }
        understood &= at < line.length();
        String body = line.substring(start, Math.min(at, line.length()));
        at = Math.min(at + 1, line.length());
        return body;
    }

    private int endOfLine() {
        int end = line.indexOf('\n', at);
        return end < 0 ? line.length() : end;
    }
}
