package dev.bridle.context;

import dev.bridle.schema.Message;
import dev.bridle.schema.Role;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The history as the model is shown it: a summary of what was compacted, then the messages that were kept. */
public final class Conversation {

    /** A message and the last event that it comes from. All the results of a turn share the seq of the last one. */
    public record Entry(long seq, Message message, long tokens) {}

    private final List<Entry> entries = new ArrayList<>();
    private @Nullable String summary;
    private long tokens;
    private long requestSeq;
    private long newestUserSeq;

    /** Adds the user message that starts a run. */
    public void addRequest(long seq, Message message) {
        requestSeq = seq;
        add(seq, message);
    }

    public void add(long seq, Message message) {
        Entry entry = new Entry(seq, message, Tokens.of(message));
        entries.add(entry);
        tokens += entry.tokens();
        if (message.role() == Role.USER) {
            newestUserSeq = seq;
        }
    }

    /** The run's request and the newest user message outlive a compaction word for word. */
    public boolean isPinned(Entry entry) {
        return entry.seq() == requestSeq || entry.seq() == newestUserSeq;
    }

    public void compact(long throughSeq, String newSummary) {
        tokens = tokensAfter(throughSeq, newSummary);
        entries.removeIf(entry -> !outlives(entry, throughSeq));
        summary = newSummary;
    }

    /** What {@link #tokens} would be after that compaction. */
    public long tokensAfter(long throughSeq, String newSummary) {
        return Tokens.of(summaryMessage(newSummary))
                + entries.stream()
                        .filter(entry -> outlives(entry, throughSeq))
                        .mapToLong(Entry::tokens)
                        .sum();
    }

    public long tokens() {
        return tokens;
    }

    public @Nullable String summary() {
        return summary;
    }

    public List<Entry> entries() {
        return List.copyOf(entries);
    }

    public List<Message> messages() {
        List<Message> messages = new ArrayList<>(entries.size() + 2);
        if (summary != null) {
            messages.add(summaryMessage(summary));
        }
        entries.forEach(entry -> messages.add(entry.message()));
        return messages;
    }

    private boolean outlives(Entry entry, long throughSeq) {
        return entry.seq() > throughSeq || isPinned(entry);
    }

    private static Message summaryMessage(String summary) {
        return Message.user("A summary of the earlier conversation and of the work done so far:\n\n" + summary);
    }
}
