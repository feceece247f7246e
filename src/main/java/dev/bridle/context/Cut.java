package dev.bridle.context;

import dev.bridle.context.Conversation.Entry;
import dev.bridle.schema.Role;
import java.util.ArrayList;
import java.util.List;

/**
 * A place where a conversation can be cut without parting a call from its results.
 *
 * @param keptTokens what follows the cut, pinned messages aside
 * @param dropsUnreadResults whether it takes tool results that the model has not answered yet
 */
record Cut(long throughSeq, long keptTokens, boolean dropsUnreadResults) {

    /** Each such place that has something to drop before it, earliest first. */
    static List<Cut> allIn(Conversation conversation) {
        List<Entry> entries = conversation.entries();
        long kept = entries.stream()
                .filter(entry -> !conversation.isPinned(entry))
                .mapToLong(Entry::tokens)
                .sum();
        int firstUnread = afterLastReply(entries);
        List<Cut> cuts = new ArrayList<>();
        boolean dropsUnread = false;
        for (int i = 0; i < entries.size(); i++) {
            Entry entry = entries.get(i);
            if (!conversation.isPinned(entry)) {
                kept -= entry.tokens();
                dropsUnread |= i >= firstUnread && entry.message().role() == Role.TOOL;
                if (endsExchange(entries, i)) {
                    cuts.add(new Cut(entry.seq(), kept, dropsUnread));
                }
            }
        }
        return cuts;
    }

    private static boolean endsExchange(List<Entry> entries, int index) {
        Entry entry = entries.get(index);
        if (!entry.message().toolCalls().isEmpty()) {
            return false;
        }
        if (index + 1 == entries.size()) {
            return true;
        }
        Entry next = entries.get(index + 1);
        return next.message().role() != Role.TOOL && next.seq() > entry.seq();
    }

    private static int afterLastReply(List<Entry> entries) {
        int index = entries.size();
        while (index > 0 && entries.get(index - 1).message().role() != Role.ASSISTANT) {
            index--;
        }
        return index;
    }
}
