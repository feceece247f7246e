package dev.bridle.tool.permission;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * What can be told of a command line without running it.
 *
 * @param commands its simple commands, those inside substitutions too
 * @param everythingRun those, and what they may run in turn through {@code env}, {@code sh -c} and the like
 * @param plain it is only simple commands, joined by operators: the one kind of line that a glob can allow
 * @param understood nothing in it can run a command that is missing from {@code everythingRun}
 */
record ShellLine(
        String source,
        List<SimpleCommand> commands,
        List<SimpleCommand> everythingRun,
        boolean plain,
        boolean understood) {

    private static final int MAX_CHARS = 128 * 1024;
    private static final int MAX_NESTED_SHELLS = 3;
    private static final int MAX_WRAPPER_WORDS = 12;
    private static final int MAX_COMMANDS = 2_000;
    private static final Set<String> SHELLS = Set.of("sh", "bash", "dash", "zsh", "ksh");
    private static final Set<String> RUN_TEXT_LATER = Set.of("alias", "trap", "source", ".", "hash", "enable", "su");
    private static final Set<String> FIND_ACTIONS = Set.of("-exec", "-execdir", "-ok", "-okdir");
    private static final Set<String> WRAPPERS = Set.of(
            "builtin", "busybox", "command", "doas", "env", "exec", "flock", "ionice", "nice", "nohup", "setsid",
            "stdbuf", "sudo", "time", "timeout", "watch", "xargs");

    static ShellLine of(String source) {
        if (source.length() > MAX_CHARS) {
            return new ShellLine(source, List.of(), List.of(), false, false);
        }
        ShellParser line = ShellParser.parse(source);
        Reach reach = new Reach();
        reach.addLine(line, 0);
        return new ShellLine(source.strip(), line.commands(), reach.commands, line.isPlain(), reach.complete);
    }

    /** Collects what a line may run. It errs towards too much, since only deny and ask rules look at it. */
    private static final class Reach {
        private final List<SimpleCommand> commands = new ArrayList<>();
        private boolean complete = true;

        void addLine(ShellParser line, int depth) {
            complete &= line.isUnderstood();
            for (SimpleCommand command : line.commands()) {
                add(command, depth);
                String program = command.withoutFolder().program();
                for (int i = 1; i < command.words().size(); i++) {
                    // Where a wrapper's own options end differs for each, so any of its first words may be the program.
                    if ((WRAPPERS.contains(program) && i <= MAX_WRAPPER_WORDS)
                            || FIND_ACTIONS.contains(command.words().get(i - 1).text())) {
                        add(command.from(i), depth);
                    }
                }
            }
        }

        private void add(SimpleCommand command, int depth) {
            if (commands.size() >= MAX_COMMANDS) {
                complete = false;
                return;
            }
            commands.add(command);
            SimpleCommand bare = command.withoutFolder();
            if (command.runsAPath()) {
                commands.add(bare);
            }
            if (SHELLS.contains(bare.program())) {
                addShell(command, depth);
            } else if (bare.program().equals("eval") && command.words().size() > 1) {
                addScript(command.from(1).text(), command.isLiteral(), depth);
            } else if (RUN_TEXT_LATER.contains(bare.program())) {
                complete = false;
            }
        }

        /** Without {@code -c}, a shell runs a file or its input, and neither can be seen from here. */
        private void addShell(SimpleCommand shell, int depth) {
            List<SimpleCommand.Word> words = shell.words();
            for (int i = 1; i + 1 < words.size(); i++) {
                SimpleCommand.Word script = words.get(i + 1);
                if (words.get(i).text().matches("-[a-z]*c[a-z]*")
                        && !script.text().startsWith("-")) {
                    addScript(script.text(), script.isLiteral(), depth);
                    return;
                }
            }
            complete = false;
        }

        private void addScript(String script, boolean literal, int depth) {
            complete &= literal && depth < MAX_NESTED_SHELLS;
            if (depth < MAX_NESTED_SHELLS) {
                addLine(ShellParser.parse(script), depth + 1);
            }
        }
    }
}
