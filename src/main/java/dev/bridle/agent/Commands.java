package dev.bridle.agent;

import dev.bridle.agent.internal.CommandKind;
import dev.bridle.agent.internal.EarlierMessages;
import dev.bridle.agent.internal.stream.Masking;
import dev.bridle.schema.Block;
import dev.bridle.schema.Ids;
import dev.bridle.schema.Message;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.Role;
import dev.bridle.telemetry.Secrets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a command into the events that record it, or refuses it. */
public final class Commands {
    private final Secrets secrets;
    private final Answers answers;
    private final int queueLength;

    public Commands(Secrets secrets, int queueLength) {
        this.secrets = secrets;
        this.answers = new Answers(secrets);
        this.queueLength = queueLength;
    }

    /** No events means that the command has nothing left to do, as when it is sent twice. */
    public List<Event> eventsFor(SessionState state, Command command, String user, @Nullable TraceOrigin origin) {
        return switch (CommandKind.of(command)) {
            case PROMPT -> enqueue(state, (Command.Prompt) command, false, origin);
            case STEER -> {
                Command.Steer steer = (Command.Steer) command;
                Command.Prompt message =
                        new Command.Prompt(steer.text(), steer.blocks(), steer.id(), null, steer.files());
                yield enqueue(state, message, state.next() != Step.IDLE, origin);
            }
            case APPROVE -> answers.approve(state, (Command.Approve) command, user);
            case TOOL_RESULT -> answers.give(state, (Command.ToolResult) command);
            case RETRY -> retry(state, (Command.Retry) command, origin);
            case COMPACT -> compact(state, (Command.Compact) command, origin);
            case CONFIGURE -> configure(state, (Command.Configure) command);
            case WITHDRAW -> withdraw(state, (Command.Withdraw) command);
            case CANCEL -> cancel(state, user);
        };
    }

    /** Whether the command would give the model new work, rather than repeat a message. */
    public static boolean isNewMessage(SessionState state, Command command) {
        return switch (CommandKind.of(command)) {
            case PROMPT -> !state.queue().hasSeen(((Command.Prompt) command).id());
            case STEER -> !state.queue().hasSeen(((Command.Steer) command).id());
            case RETRY -> !state.queue().hasSeen(((Command.Retry) command).id());
            case COMPACT -> !state.queue().hasSeen(((Command.Compact) command).id());
            case APPROVE, TOOL_RESULT, CONFIGURE, WITHDRAW, CANCEL -> false;
        };
    }

    private static List<Event> withdraw(SessionState state, Command.Withdraw withdraw) {
        if (!state.queue().ids().contains(withdraw.id())) {
            throw Command.bad("no queued message has that id");
        }
        return List.of(new Event.Withdrawn(List.of(withdraw.id()), false));
    }

    private static List<Event> cancel(SessionState state, String user) {
        boolean needless = state.next() == Step.IDLE
                || state.next() == Step.CANCEL
                || state.queue().firstIsCancelled();
        return needless ? List.of() : List.of(new Event.CancelRequested(user));
    }

    private List<Event> enqueue(
            SessionState state, Command.Prompt message, boolean steers, @Nullable TraceOrigin origin) {
        if (!isNewMessage(state, message)) {
            return List.of();
        }
        if (state.queue().ids().size() >= queueLength) {
            throw new Rejected(
                    Rejected.Kind.OVER_LIMIT,
                    "QUEUE_FULL",
                    "This session already has " + queueLength + " messages waiting (bridle.limits.queue-length).");
        }
        String id = idOrNew(message.id());
        String text = secrets.mask(message.text());
        List<Block> images = message.blocks() == null || message.blocks().isEmpty() ? null : message.blocks();
        return List.of(
                steers
                        ? new Event.SteerQueued(id, text, images, origin, message.files())
                        : new Event.PromptQueued(id, text, images, origin, message.outputSchema(), message.files()));
    }

    private static List<Event> retry(SessionState state, Command.Retry retry, @Nullable TraceOrigin origin) {
        if (!isNewMessage(state, retry)) {
            return List.of();
        }
        if (!state.canRetry()) {
            throw Command.bad("only an idle session whose last run failed or was cancelled can retry");
        }
        return List.of(new Event.RetryQueued(idOrNew(retry.id()), origin));
    }

    private static List<Event> compact(SessionState state, Command.Compact compact, @Nullable TraceOrigin origin) {
        if (!isNewMessage(state, compact)) {
            return List.of();
        }
        if (state.next() != Step.IDLE || state.history().isEmpty()) {
            throw Command.bad("only an idle session with a history can be compacted");
        }
        return List.of(new Event.CompactQueued(idOrNew(compact.id()), origin));
    }

    private static String idOrNew(@Nullable String id) {
        return id == null ? Ids.random("msg") : id;
    }

    /** System messages join the instructions, since vendors take them only at the start. */
    private List<Event> configure(SessionState state, Command.Configure configure) {
        SessionOptions given = configure.options();
        List<Message> messages = Objects.requireNonNullElse(configure.messages(), List.of());
        String instructions = Stream.concat(
                        Stream.ofNullable(given.instructions()),
                        messages.stream()
                                .filter(message -> message.role() == Role.SYSTEM)
                                .map(Message::text))
                .collect(Collectors.joining("\n\n"));
        SessionOptions options = given.withTexts(
                secrets.mask(instructions), secrets.mask(Objects.requireNonNullElse(given.context(), "")));
        List<Message> history = messages.stream()
                .filter(message -> message.role() != Role.SYSTEM)
                .map(new Masking(secrets)::mask)
                .toList();

        List<Event> events = new ArrayList<>();
        if (!options.equals(state.options())) {
            events.add(new Event.SessionConfigured(options));
        }
        if (!history.isEmpty()) {
            if (state.next() != Step.IDLE) {
                throw Command.bad("'messages' can be added only to an idle session");
            }
            events.addAll(EarlierMessages.eventsOf(history));
        }
        return events;
    }
}
