package dev.bridle.model.openai;

import static dev.bridle.model.wire.Fields.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.model.ModelFault;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which output item an event belongs to. Some servers change an item's id, and others leave out its index. */
final class ResponseItems {
    private static final int MAX_ITEMS = 5_000;
    private static final int MAX_ID_LENGTH = 1_000;
    private static final int NO_INDEX = -1;

    static final class Item {
        final String type;
        private final int index;
        private final Set<String> ids;

        /** The reply's id for this call, once it has started. */
        @Nullable
        String callId;

        boolean hasContent;
        boolean closed;

        private Item(String type, int index, Set<String> ids) {
            this.type = type;
            this.index = index;
            this.ids = ids;
        }

        /** Gives the piece back. */
        String noted(String piece) {
            hasContent |= !piece.isEmpty();
            return piece;
        }
    }

    private final List<Item> items = new ArrayList<>();

    Item add(String type, JsonNode event) {
        if (items.size() >= MAX_ITEMS || type.length() > MAX_ID_LENGTH) {
            throw ModelFault.badResponse("The reply holds more than " + MAX_ITEMS + " items, or one of no known form.");
        }
        Item item = new Item(type, index(event), ids(event));
        items.add(item);
        return item;
    }

    /** The item of this type with the event's index, or else its id; else the latest open one; else a new one. */
    Item find(String type, JsonNode event) {
        int index = index(event);
        Item found = index == NO_INDEX ? named(event) : latest(item -> item.type.equals(type) && item.index == index);
        if (found == null || !found.type.equals(type)) {
            found = latest(
                    item -> item.type.equals(type) && !item.closed && (index == NO_INDEX || item.index == NO_INDEX));
        }
        return found != null ? found : add(type, event);
    }

    @Nullable
    Item named(JsonNode event) {
        Set<String> ids = ids(event);
        return latest(item -> !Collections.disjoint(item.ids, ids));
    }

    /** The types of which the stream has given something. */
    Set<String> streamedTypes() {
        return items.stream()
                .filter(item -> item.hasContent || item.closed || item.callId != null)
                .map(item -> item.type)
                .collect(Collectors.toSet());
    }

    private @Nullable Item latest(Predicate<Item> wanted) {
        for (int i = items.size() - 1; i >= 0; i--) {
            if (wanted.test(items.get(i))) {
                return items.get(i);
            }
        }
        return null;
    }

    private static int index(JsonNode event) {
        return event.path("output_index").asInt(NO_INDEX);
    }

    private static Set<String> ids(JsonNode event) {
        JsonNode item = event.has("item") ? event.get("item") : event;
        return Stream.of(text(event, "item_id"), text(item, "id"), text(item, "call_id"))
                .filter(id -> !id.isEmpty() && id.length() <= MAX_ID_LENGTH)
                .collect(Collectors.toSet());
    }
}
