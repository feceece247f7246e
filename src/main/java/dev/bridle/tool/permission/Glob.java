package dev.bridle.tool.permission;

import dev.bridle.schema.Rejected;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A wildcard pattern. It follows every possible match at once, so no pattern or text can make it backtrack. */
public final class Glob {
    private static final int MAX_CHARS = 1_000;
    private static final int MAX_ALTERNATIVES = 64;
    private static final Pattern INNERMOST_CHOICE = Pattern.compile("\\{([^{},]*,[^{}]*)}");

    /** One character of the text or, if it repeats, any number. {@code skip} more steps may be passed with it. */
    private record Step(IntPredicate takes, boolean repeats, int skip) {}

    private final String source;
    private final List<List<Step>> alternatives;

    private Glob(String source, List<List<Step>> alternatives) {
        this.source = source;
        this.alternatives = alternatives;
    }

    /** For names and commands: {@code *} is any text, {@code ?} any character, and a final " *" may match nothing. */
    public static Glob ofText(String pattern) {
        List<String> forms = pattern.endsWith(" *")
                ? List.of(pattern, pattern.substring(0, pattern.length() - 2))
                : List.of(pattern);
        return new Glob(
                pattern, forms.stream().map(form -> steps(form, true, false)).toList());
    }

    /**
     * For paths, with {@code **}, {@code [a-z]} and <code>{a,b}</code> too.
     *
     * @param starCrossesFolders whether a single {@code *} matches a slash
     */
    public static Glob ofPath(String pattern, boolean starCrossesFolders) {
        if (pattern.length() > MAX_CHARS) {
            throw Rejected.badInput("the pattern is longer than " + MAX_CHARS + " characters");
        }
        List<String> forms = new ArrayList<>();
        expand(pattern.replaceFirst("^(\\./)+(?=.)", "").replaceFirst("/$", "/**"), forms);
        List<List<Step>> alternatives = new ArrayList<>();
        for (String form : forms) {
            alternatives.add(steps(form, starCrossesFolders, true));
            if (form.contains("[")) {
                // Folders are really named [id], so brackets also stand for themselves.
                alternatives.add(steps(form.replace("[", "[[]"), starCrossesFolders, true));
            }
        }
        return new Glob(pattern, alternatives);
    }

    public boolean matches(String text) {
        return alternatives.stream().anyMatch(steps -> reached(steps, text).get(steps.size()));
    }

    /** Whether some text that begins so would match. */
    boolean couldMatch(String beginning) {
        return alternatives.stream()
                .anyMatch(steps -> !reached(steps, beginning).isEmpty());
    }

    @Override
    public String toString() {
        return source;
    }

    private static void expand(String pattern, List<String> forms) {
        Matcher choice = INNERMOST_CHOICE.matcher(pattern);
        if (choice.find()) {
            for (String option : choice.group(1).split(",", -1)) {
                expand(pattern.substring(0, choice.start()) + option + pattern.substring(choice.end()), forms);
            }
        } else if (forms.size() < MAX_ALTERNATIVES) {
            forms.add(pattern);
        } else {
            throw Rejected.badInput("the pattern has more than " + MAX_ALTERNATIVES + " alternatives");
        }
    }

    private static List<Step> steps(String pattern, boolean starCrossesFolders, boolean isPath) {
        IntPredicate wild = starCrossesFolders ? c -> true : c -> c != '/';
        List<Step> steps = new ArrayList<>();
        int at = 0;
        while (at < pattern.length()) {
            char next = pattern.charAt(at);
            int setEnd = isPath && next == '[' ? pattern.indexOf(']', at + 2) : -1;
            if (pattern.startsWith("**", at)) {
                if (isPath && pattern.startsWith("**/", at) && (at == 0 || pattern.charAt(at - 1) == '/')) {
                    // No folder at all: a step that takes nothing, and leads past the stars and the slash too.
                    steps.add(new Step(c -> false, true, 2));
                }
                steps.add(new Step(c -> true, true, 0));
                at += 2;
            } else if (setEnd > 0) {
                steps.add(new Step(set(pattern.substring(at + 1, setEnd)), false, 0));
                at = setEnd + 1;
            } else {
                steps.add(new Step(next == '*' || next == '?' ? wild : c -> c == next, next == '*', 0));
                at++;
            }
        }
        return steps;
    }

    private static IntPredicate set(String members) {
        if (members.startsWith("!") || members.startsWith("^")) {
            return set(members.substring(1)).negate();
        }
        BitSet characters = new BitSet();
        for (int i = 0; i < members.length(); i++) {
            characters.set(members.charAt(i));
            if (i + 2 < members.length() && members.charAt(i + 1) == '-') {
                characters.set(members.charAt(i), Math.max(members.charAt(i), members.charAt(i + 2)) + 1);
                i += 2;
            }
        }
        return characters::get;
    }

    /** The steps that may come next after the text; the one past the last means a match. */
    private static BitSet reached(List<Step> steps, String text) {
        BitSet now = new BitSet();
        BitSet next = new BitSet();
        now.set(0);
        passRepeats(steps, now);
        for (int i = 0; i < text.length() && !now.isEmpty(); i++) {
            for (int at = now.nextSetBit(0); at >= 0 && at < steps.size(); at = now.nextSetBit(at + 1)) {
                if (steps.get(at).takes().test(text.charAt(i))) {
                    next.set(steps.get(at).repeats() ? at : at + 1);
                }
            }
            now.clear();
            now.or(next);
            next.clear();
            passRepeats(steps, now);
        }
        return now;
    }

    private static void passRepeats(List<Step> steps, BitSet reached) {
        for (int at = reached.nextSetBit(0); at >= 0 && at < steps.size(); at = reached.nextSetBit(at + 1)) {
            if (steps.get(at).repeats()) {
                reached.set(at + 1);
                reached.set(at + 1 + steps.get(at).skip());
            }
        }
    }
}
