package dev.bridle.cli.terminal;

import dev.bridle.agent.AgentEvent;
import dev.bridle.agent.Event;
import dev.bridle.cli.internal.display.Style;
import dev.bridle.config.internal.Money;
import dev.bridle.schema.Block;
import dev.bridle.schema.TokenUsage;
import java.util.Locale;

/** Shows a session's events as they come, as plain text. */
final class EventView {
    private final Screen screen;
    private final ProgressView progress;
    private final StreamedText replyText = new StreamedText();
    private final StreamedText reasoning = new StreamedText();

    EventView(Screen screen) {
        this.screen = screen;
        this.progress = new ProgressView(screen::line);
    }

    void show(AgentEvent.Live event) {
        if (event instanceof AgentEvent.TextDelta delta) {
            showText(delta.text(), delta.index());
        } else if (event instanceof AgentEvent.ReasoningDelta delta) {
            screen.write(Style.FAINT, reasoning.take(delta.text(), delta.index()));
        }
    }

    void show(Event event) {
        if (event instanceof Event.AssistantMessage reply) {
            showText(Block.textOf(reply.content()), 0);
            endReply();
        } else if (event instanceof Event.UserMessage message) {
            screen.line(Style.BOLD, "> " + message.text());
        } else {
            if (event instanceof Event.ModelRetry || event instanceof Event.RunEnd) {
                endReply();
            }
            progress.show(event);
        }
    }

    void show(Inbox.SubagentEvent seen) {
        progress.show(seen);
    }

    void showUsage(Event.RunEnd end, String currency) {
        long tokens = TokenUsage.spent(end.usage());
        if (tokens > 0) {
            String cost = end.cost() == null
                    ? ""
                    : ", cost " + Money.format(end.cost(), currency).strip();
            screen.note(String.format(Locale.ROOT, "%,d tokens%s", tokens, cost));
        }
    }

    private void showText(String piece, int index) {
        boolean isFirst = replyText.isEmpty();
        String fresh = replyText.take(piece, index);
        if (isFirst && !fresh.isEmpty()) {
            screen.endLine();
        }
        screen.write(Style.PLAIN, fresh);
    }

    private void endReply() {
        screen.endLine();
        replyText.reset();
        reasoning.reset();
    }
}
