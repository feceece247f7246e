package dev.bridle.cli.terminal;

import dev.bridle.agent.Command;
import dev.bridle.agent.Event;
import dev.bridle.agent.SessionOptions;
import dev.bridle.agent.Stored;
import dev.bridle.cli.internal.ChatHost;
import dev.bridle.cli.internal.display.Editor;
import dev.bridle.cli.internal.display.Lines;
import dev.bridle.cli.internal.display.Printable;
import dev.bridle.cli.internal.display.Style;
import dev.bridle.schema.Rejected;
import dev.bridle.telemetry.Secrets;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A conversation in the {@link Editor}. One thread takes events and messages in turn, and draws in between. */
final class InteractiveChat {
    private static final long FRAME_MILLIS = 40;
    private static final long IDLE_FRAME_MILLIS = 1_000;

    /** A message that begins with a path, such as /etc/hosts, is no command. */
    private static final Pattern COMMAND = Pattern.compile("(/[a-zA-Z]+)(?: +(\\S+))?");

    private final ChatHost host;
    private final ChatHost.Offer offer;
    private final Inbox inbox;
    private final Editor editor;
    private final Consumer<String> onSwitch;
    private final Deque<String> unread = new ArrayDeque<>();
    private volatile OpenSession session;
    private List<SessionHost.Listed> listed = List.of();
    private long workingSince;
    private boolean interrupted;
    private boolean leaving;

    private InteractiveChat(ChatHost host, String sessionId, Inbox inbox, Editor editor, Consumer<String> onSwitch) {
        this.host = host;
        this.offer = host.offer();
        this.inbox = inbox;
        this.editor = editor;
        this.onSwitch = onSwitch;
        this.session =
                new OpenSession(host, sessionId, new StatusLine(host.settings(sessionId), offer), inbox, editor::width);
    }

    /** Returns when the user leaves, or with false at once if the editor cannot drive this terminal. */
    static boolean start(
            ChatHost host, String sessionId, Inbox inbox, Path history, Secrets secrets, Consumer<String> onSwitch) {
        Optional<Editor> opened = Editor.open(
                Screen.showsColour(StandardStream.OUT),
                message -> inbox.add(new Inbox.Typed(message)),
                key -> inbox.add(
                        switch (key) {
                            case INTERRUPT -> new Inbox.Interrupt(false);
                            case ESCAPE -> new Inbox.Escape();
                            case END_OF_INPUT -> new Inbox.EndOfInput();
                        }));
        if (opened.isEmpty()) {
            return false;
        }
        try (Editor editor = opened.get()) {
            InteractiveChat chat = new InteractiveChat(host, sessionId, inbox, editor, onSwitch);
            try {
                editor.keepHistory(history, secrets::mask);
            } catch (IOException e) {
                chat.session.view.note("The history is not kept, since " + history + " cannot be written.");
            }
            editor.start(new TabCompletion(host, chat.offer, () -> chat.session.link.id()));
            chat.converse();
        }
        return true;
    }

    /** A second interrupt in a row leaves at once, whatever is going on. */
    private void converse() {
        long drawnAt = 0;
        boolean stale = true;
        while (!leaving || (session.link.isBusy() && !host.outlivesTerminal())) {
            Inbox.Item item = session.link.next(stale ? FRAME_MILLIS : IDLE_FRAME_MILLIS);
            if (item instanceof Inbox.Interrupt && interrupted) {
                break;
            }
            attempt(() -> handle(item));
            while (!leaving && session.link.isCaughtUp() && !unread.isEmpty()) {
                attempt(() -> take(unread.remove()));
            }
            stale = !(item instanceof Inbox.Tick) && Math.abs(System.currentTimeMillis() - drawnAt) < FRAME_MILLIS;
            if (!stale) {
                draw();
                drawnAt = System.currentTimeMillis();
            }
        }
        editor.draw(session.view.takeFinished(), new Lines(), "", "");
    }

    private void handle(Inbox.Item item) {
        if (item instanceof Inbox.Seen seen) {
            session.see(seen.event());
            interrupted &= !(seen.event() instanceof Stored stored && stored.event() instanceof Event.RunEnd);
        } else if (item instanceof Inbox.Typed typed) {
            unread.add(typed.text());
            interrupted = false;
        } else if (item instanceof Inbox.Interrupt interrupt) {
            interrupted = true;
            stop(interrupt.leave());
            if (!leaving && !session.link.isBusy()) {
                session.view.note("Ctrl-C again, or Ctrl-D, leaves.");
            }
        } else if (item instanceof Inbox.Escape) {
            stop(false);
        } else if (item instanceof Inbox.EndOfInput) {
            stop(true);
        } else if (item instanceof Inbox.Reconnecting) {
            session.view.line(Style.ATTENTION, "The connection broke; trying again.");
        }
    }

    /** Cancels the run, unless it is left to a server. */
    private void stop(boolean leave) {
        leaving |= leave;
        if (session.link.isBusy() && !(leave && host.outlivesTerminal())) {
            session.link.cancel();
        }
    }

    private void take(String text) {
        Matcher command = COMMAND.matcher(text);
        if (command.matches()) {
            editor.remember(text);
            session.view.gap();
            session.view.note(text);
            obey(command.group(1), Objects.requireNonNullElse(command.group(2), ""));
        } else if (session.asks.isOpen()) {
            session.asks.take(text, editor::remember);
        } else if (!text.isEmpty()) {
            editor.remember(text);
            say(text);
        }
    }

    private void say(String text) {
        // Only a new session gets the tool: another client's would be left waiting once this terminal has gone.
        if (offer.askUser() && session.link.isUnused()) {
            SessionOptions options = new SessionOptions(null, null, List.of(Question.ASK_USER), null, null);
            attempt(() -> host.send(session.link.id(), new Command.Configure(options, null)));
        }
        if (session.link.isBusy()) {
            session.link.steer(text);
        } else {
            session.link.prompt(text);
        }
    }

    private void obey(String word, String argument) {
        SlashCommand command = SlashCommand.named(word)
                .orElseThrow(() -> Rejected.badInput("There is no " + word + ". /help lists the commands."));
        if (command.argument.isEmpty() && !argument.isEmpty()) {
            throw Rejected.badInput(command.word() + " takes nothing after it.");
        }
        String id = session.link.id();
        switch (command) {
            case MODEL -> model(argument);
            case AGENT -> agent(argument);
            case NEW -> {
                ChatHost.Settings now = host.settings(id);
                goTo("A new session", () -> host.create(now.agent(), now.model(), now.maxTurns()));
            }
            case SESSIONS -> sessions(argument);
            case FORK -> goTo("A fork of " + id, () -> host.fork(id));
            case COMPACT -> session.link.queue(Command.Compact::new);
            case RETRY -> session.link.queue(Command.Retry::new);
            case DIFF -> session.changes.show(session.view);
            case UNDO -> session.changes.undo(session.view);
            case SKIP -> session.asks.skip();
            case HELP -> SlashCommand.showHelp(session.view);
            case EXIT -> stop(true);
        }
    }

    private void model(String name) {
        if (name.isEmpty()) {
            offer.models().forEach(model -> session.view.line(Style.PLAIN, "  " + model));
            session.view.note("/model NAME takes one of these, or provider/model.");
        } else {
            host.setModel(session.link.id(), name);
            session.status.pick(name);
            session.view.note("The next run uses " + name + ".");
        }
    }

    private void agent(String name) {
        if (name.isEmpty()) {
            offer.agents().forEach(agent -> session.view.line(Style.PLAIN, "  " + agent));
            session.view.note("/agent NAME starts a session with one of these.");
        } else {
            goTo("A new session with " + name, () -> host.create(name, null, null));
        }
    }

    private void sessions(String choice) {
        if (choice.isEmpty()) {
            listed = host.recent();
            for (int i = 0; i < listed.size(); i++) {
                SessionHost.Listed each = listed.get(i);
                String title = Printable.firstLine(Objects.requireNonNullElse(each.title(), ""), 60);
                Style style = each.id().equals(session.link.id()) ? Style.BOLD : Style.PLAIN;
                session.view.line(style, "%3d. %s  %s".formatted(i + 1, each.id(), title));
            }
            session.view.note(listed.isEmpty() ? "There is none yet." : "/sessions N goes to one.");
            return;
        }
        int place = choice.matches("\\d{1,2}") ? Integer.parseInt(choice) : 0;
        String id = place >= 1 && place <= listed.size() ? listed.get(place - 1).id() : choice;
        goTo("Resumed", () -> {
            host.resume(id);
            return id;
        });
    }

    private void goTo(String what, Supplier<String> opening) {
        if (session.link.isBusy() && !host.outlivesTerminal()) {
            throw Rejected.badInput("A run is in progress. Wait for it, or cancel it with Esc.");
        }
        draw();
        editor.hide();
        String id = opening.get();
        StatusLine status = new StatusLine(host.settings(id), offer);
        inbox.close();
        session = new OpenSession(host, id, status, inbox, editor::width);
        session.view.line(Style.ATTENTION, what + ": " + id);
        onSwitch.accept(id);
    }

    private void draw() {
        int room = editor.height() - 5;
        Lines ask = session.asks.show(editor.width(), room);
        Lines changing = session.view.changing(room - ask.height(editor.width()), session.link.subagentProgress());
        boolean works = session.link.isBusy() && !session.asks.isOpen();
        long now = System.currentTimeMillis();
        workingSince = !works ? 0 : workingSince == 0 ? now : workingSince;
        changing.note(works ? session.view.doing() + "… " + (now - workingSince) / 1000 + " s (Esc cancels)" : "");
        changing.add(ask);
        editor.draw(session.view.takeFinished(), changing, session.asks.prompt(), session.status.text());
    }

    /** A refused command does not end the conversation. */
    private void attempt(Runnable step) {
        try {
            step.run();
        } catch (Rejected e) {
            session.view.line(Style.BAD, e.failure().message());
        }
    }
}
