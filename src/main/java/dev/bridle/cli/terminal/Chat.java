package dev.bridle.cli.terminal;

import dev.bridle.agent.AgentEvent;
import dev.bridle.agent.Command;
import dev.bridle.agent.Event;
import dev.bridle.agent.Stored;
import dev.bridle.cli.internal.ChatHost;
import dev.bridle.cli.internal.display.Printable;
import dev.bridle.cli.internal.display.Style;
import dev.bridle.schema.Rejected;
import dev.bridle.telemetry.Secrets;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A conversation in plain lines, for pipes and for terminals that the editor cannot drive. At a terminal, a line counts
 * when it is typed: what the screen then shows makes it a prompt, a steer or an answer. From a pipe, all lines come at
 * once, so each waits until one is wanted.
 */
public final class Chat {
    private static final String HELP = """
            Enter      send; end a line with \\ to go on, or type during a run to steer it
            Ctrl-C     cancel the run
            /sessions  list recent sessions, for --resume
            /exit      leave, as Ctrl-D does""";

    private final SessionLink session;
    private final Screen screen;
    private final EventView view;
    private final String currency;
    private final boolean atTerminal;
    private final RecentRuns recentRuns = new RecentRuns();
    private final Deque<String> unread = new ArrayDeque<>();
    private final Set<String> typedHere = new HashSet<>();
    private @Nullable Approval asked;
    private boolean prompted;
    private boolean inputEnded;
    private boolean interrupted;
    private boolean leaving;

    public Chat(SessionLink session, Inbox inbox, Keyboard keyboard, Screen screen) {
        this.session = session;
        this.screen = screen;
        this.view = new EventView(screen);
        this.currency = session.host() instanceof ChatHost known
                ? Objects.requireNonNullElse(known.offer().currency(), "")
                : "";
        this.atTerminal = keyboard.isTerminal();
        keyboard.feed(inbox);
    }

    /**
     * Talks on the standard streams, with the line editor where they allow it. {@code onSwitch} is told the id of each other
     * session that the user goes to.
     */
    public static void start(
            SessionHost host, String sessionId, Path history, Secrets secrets, Consumer<String> onSwitch) {
        try (Inbox inbox = new Inbox().withSignals()) {
            boolean atTerminal = StandardStream.IN.isTerminal();
            boolean edited = atTerminal
                    && StandardStream.OUT.isTerminal()
                    && host instanceof ChatHost chatHost
                    && InteractiveChat.start(chatHost, sessionId, inbox, history, secrets, onSwitch);
            if (!edited) {
                Keyboard keyboard = new Keyboard(System.in, atTerminal);
                new Chat(new SessionLink(host, sessionId, inbox), inbox, keyboard, Screen.onStdout()).converse();
            }
        }
    }

    /** Returns when the user leaves. A second interrupt in a row leaves at once, whatever is going on. */
    public void converse() {
        while (!leaving || (session.isBusy() && !session.host().outlivesTerminal())) {
            Inbox.Item item = session.next();
            if (item instanceof Inbox.Interrupt && interrupted) {
                break;
            }
            attempt(() -> handle(item));
            if (session.isCaughtUp()) {
                attempt(this::invite);
                while (!leaving && wantsLine() && !unread.isEmpty()) {
                    attempt(() -> takeLine(unread.remove()));
                    attempt(this::invite);
                }
            }
        }
        screen.endLine();
    }

    private void handle(Inbox.Item item) {
        if (item instanceof Inbox.Seen seen) {
            see(seen.event());
        } else if (item instanceof Inbox.Typed typed) {
            unread.add(typed.text());
            interrupted = false;
        } else if (item instanceof Inbox.Interrupt interrupt) {
            interrupt(interrupt.leave());
        } else if (item instanceof Inbox.Reconnecting) {
            screen.line(Style.ATTENTION, "The connection broke; trying again.");
        } else if (item instanceof Inbox.SubagentEvent delegated) {
            view.show(delegated);
        } else if (item instanceof Inbox.EndOfInput && atTerminal) {
            leave();
        } else if (item instanceof Inbox.EndOfInput) {
            inputEnded = true;
        }
    }

    private void see(AgentEvent event) {
        if (event instanceof AgentEvent.Ready) {
            recentRuns.take().forEach(view::show);
            prompted = false;
        } else if (event instanceof AgentEvent.Live live) {
            view.show(live);
        } else if (event instanceof Stored stored && !session.isCaughtUp()) {
            recentRuns.add(stored.event());
        } else if (event instanceof Stored stored) {
            if (!(stored.event() instanceof Event.UserMessage message && typedHere.remove(message.id()))) {
                view.show(stored.event());
            }
            if (stored.event() instanceof Event.RunEnd end) {
                view.showUsage(end, currency);
                interrupted = false;
                prompted = false;
            }
        }
    }

    private boolean wantsLine() {
        return atTerminal || !session.isBusy() || isAsking();
    }

    private boolean isAsking() {
        return asked != null && session.nextApproval().equals(Optional.of(asked));
    }

    private void takeLine(String line) {
        if (atTerminal) {
            screen.echoed(true);
        } else if (!line.isEmpty()) {
            screen.write(Style.BOLD, line + "\n");
        }
        prompted &= !atTerminal && line.isEmpty();
        if (line.matches("/[a-zA-Z]+")) {
            obey(line);
        } else if (isAsking()) {
            Approval approval = Objects.requireNonNull(asked);
            approval.answer(line).ifPresent(answer -> answer(approval, answer));
        } else if (!line.isEmpty() && session.isBusy()) {
            typedHere.add(session.steer(line));
            screen.note("Queued: the model reads this before its next turn.");
        } else if (!line.isEmpty()) {
            typedHere.add(session.prompt(line));
        }
    }

    private void answer(Approval approval, Command.Approve answer) {
        if (!session.answer(approval, answer)) {
            screen.line(Style.ATTENTION, SessionLink.LEFT_TO_APPROVERS);
        }
    }

    private void obey(String command) {
        switch (command.toLowerCase(Locale.ROOT)) {
            case "/exit", "/quit" -> leave();
            case "/help" -> screen.note(HELP);
            case "/sessions" ->
                session.host()
                        .recent()
                        .forEach(listed -> screen.note(listed.id() + "  "
                                + Printable.firstLine(Objects.requireNonNullElse(listed.title(), ""), 60)));
            default -> screen.line(Style.ATTENTION, "There is no " + command + ". /help lists the commands.");
        }
    }

    /** Asks for what is wanted next: an approval, or with no run, a prompt. */
    private void invite() {
        if (leaving) {
            return;
        }
        session.declineQuestions();
        Approval approval = interrupted ? null : session.nextApproval().orElse(null);
        if (approval != null && !approval.equals(asked)) {
            approval.show(screen::line, false);
            prompted = false;
        }
        asked = approval;
        boolean nobodyThere = inputEnded && unread.isEmpty();
        if (approval == null && session.isBusy()) {
            prompted = false;
        } else if (approval == null && nobodyThere) {
            leave();
        } else if (approval != null && nobodyThere) {
            answer(approval, approval.denyUnattended());
            invite();
        } else if (!prompted) {
            screen.endLine();
            screen.write(Style.BOLD, approval == null ? "> " : approval.question());
            prompted = true;
        }
    }

    private void interrupt(boolean leave) {
        screen.echoed(!atTerminal);
        interrupted = true;
        prompted = false;
        if (leave || (!atTerminal && !session.isBusy())) {
            leave();
        } else if (session.isBusy()) {
            session.cancel();
        } else {
            screen.note("Ctrl-C again, or Ctrl-D, leaves.");
        }
    }

    private void leave() {
        leaving = true;
        if (session.isBusy() && !session.host().outlivesTerminal()) {
            session.cancel();
        }
    }

    /** A refused command does not end the conversation. */
    private void attempt(Runnable step) {
        try {
            step.run();
        } catch (Rejected e) {
            screen.line(Style.BAD, e.failure().message());
        }
    }
}
