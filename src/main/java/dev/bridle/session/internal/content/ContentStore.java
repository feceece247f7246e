package dev.bridle.session.internal.content;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.POJONode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.bridle.agent.Event;
import dev.bridle.agent.Stored;
import dev.bridle.agent.internal.EventJson;
import dev.bridle.schema.Json;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.internal.Content;
import dev.bridle.session.Frame;
import dev.bridle.session.internal.tables.ContentRows;
import dev.bridle.session.internal.tables.EventRows;
import dev.bridle.session.internal.tables.PackedEvent;
import dev.bridle.session.internal.tables.PackedEvent.Part;
import dev.bridle.store.Database;
import dev.bridle.store.internal.memory.JsonStream;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.inject.Singleton;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * Moves the long strings of events out of the log and back. An event has three forms: abridged, as its row holds it;
 * whole, with its text in memory and its images read on demand; and as a stream of JSON, for which nothing is loaded.
 */
@Singleton
public final class ContentStore {
    /** Enough of an image to tell its type by, and as much of a text as search reads. */
    private static final int IMAGE_HEAD = 1_024;

    private static final int TEXT_HEAD = 20_000;

    /** A megabyte for each commit, so that others' events do not wait long. */
    private static final int CHUNKS_AT_ONCE = 8;

    private record LoadedText(String hash, WeakReference<String> text) {}

    private final Database database;

    /** A prompt is in two events, which are read one after the other and should share one string. */
    private volatile LoadedText last = new LoadedText("", new WeakReference<>(""));

    public ContentStore(Database database) {
        this.database = database;
    }

    /** The event's frame, if it is so short that {@link #pack} would have nothing to move. It does not block. */
    public static Optional<Frame> ifShort(Stored stored) {
        return Content.shortJsonOf(stored.event()).map(json -> new Frame(stored, EventJson.inPlace(json, stored)));
    }

    /** Packs the events, on a worker unless all are short. The answer comes on the executor, which calls this. */
    public Uni<List<Frame>> pack(String sessionId, List<Stored> events, Executor executor) {
        List<Frame> frames = new ArrayList<>(events.size());
        events.forEach(stored -> ifShort(stored).ifPresent(frames::add));
        if (frames.size() == events.size()) {
            return Uni.createFrom().item(frames);
        }
        return onWorker(() ->
                        events.stream().map(stored -> pack(sessionId, stored)).toList())
                .emitOn(executor);
    }

    /** Runs work that blocks, as most methods here do. */
    public static <T> Uni<T> onWorker(Supplier<T> work) {
        return Uni.createFrom().item(work).runSubscriptionOn(Infrastructure.getDefaultWorkerPool());
    }

    /**
     * Stores the event's long strings for this session, and waits for that. The frame has the event whole, and the JSON
     * for its row.
     */
    public Frame pack(String sessionId, Stored stored) {
        JsonNode tree = Content.treeOf(stored.event());
        Map<String, Content> found = longStringsOf(tree);
        if (found.isEmpty()) {
            return Frame.of(stored);
        }
        JsonNode abridged = tree.deepCopy();
        List<Part> parts = new ArrayList<>();
        found.forEach((at, content) -> {
            Part part = new Part(at, content.hash(), content.length(), content.size());
            String head = content.start(part.isImage() ? IMAGE_HEAD : TEXT_HEAD);
            keep(sessionId, content);
            parts.add(part);
            PackedEvent.replace(abridged, at, TextNode.valueOf(head));
            if (part.isImage()) {
                PackedEvent.replace(tree, at, new POJONode(new StoredContent(database, part, head)));
            }
        });
        return new Frame(inPlaceOf(stored, tree), PackedEvent.write(inPlaceOf(stored, abridged), parts));
    }

    /** It blocks if the event has a long text. */
    public Stored whole(Frame frame) {
        return PackedEvent.isPacked(frame)
                ? Stored.fromTree(PackedEvent.fill(
                        frame,
                        (part, head) -> part.isImage()
                                ? new POJONode(new StoredContent(database, part, head))
                                : TextNode.valueOf(textOf(part, head))))
                : frame.stored();
    }

    /** The page with its events whole, cut short once they hold 4 MB. It blocks. */
    public List<Frame> whole(List<Frame> page) {
        List<Frame> frames = new ArrayList<>();
        for (long chars = 0; frames.size() < page.size() && chars < EventRows.PAGE_BYTES; ) {
            Frame frame = page.get(frames.size());
            frames.add(new Frame(whole(frame), frame.json()));
            chars += PackedEvent.charsOf(frame);
        }
        return frames;
    }

    /** The frame with its event whole and its JSON in full, as Java callers get it. It blocks. */
    public Frame inline(Frame frame) {
        return PackedEvent.isPacked(frame) ? Frame.of(whole(frame)) : frame;
    }

    /** The events' JSON in full, with commas between them. */
    public JsonStream stream(List<Frame> frames) {
        return JsonStream.join(",", frames.stream().map(this::stream).toList());
    }

    public JsonStream stream(Frame frame) {
        return PackedEvent.isPacked(frame)
                ? JsonStream.of(
                        PackedEvent.fill(frame, (part, head) -> new POJONode(new StoredContent(database, part, head))))
                : JsonStream.literal(frame.json());
    }

    /** Packs the events that were stored before there was a content store. If it is stopped, the next start goes on. */
    public void packEarlierEvents() {
        record Row(String sessionId, long seq, String body) {}
        String next = "SELECT session_id, seq, body FROM (SELECT * FROM events_to_pack LIMIT 1) AS next"
                + " JOIN events USING (session_id, seq)";
        while (true) {
            Row row = await(database.read(sql -> sql.first(
                            next, found -> new Row(found.getString(1), found.getLong(2), found.getString(3)))))
                    .orElse(null);
            if (row == null) {
                return;
            }
            Optional<String> packed = repacked(row.sessionId(), row.body());
            await(database.write(row.sessionId(), sql -> {
                String key = " WHERE session_id = ? AND seq = ?";
                if (packed.isPresent()) {
                    sql.queue("UPDATE events SET body = ?" + key, packed.get(), row.sessionId(), row.seq());
                }
                return sql.update("DELETE FROM events_to_pack" + key, row.sessionId(), row.seq());
            }));
        }
    }

    /** Empty for a row that needs no change, as when another node has just packed it. */
    private Optional<String> repacked(String sessionId, String body) {
        Frame row;
        try {
            row = PackedEvent.read(body);
        } catch (Rejected unreadable) {
            return Optional.empty();
        }
        return Optional.of(pack(sessionId, row.stored()))
                .filter(PackedEvent::isPacked)
                .map(Frame::json);
    }

    private void keep(String sessionId, Content content) {
        String hash = content.hash();
        int had = await(database.write(sessionId, sql -> {
            ContentRows.claim(sql, sessionId, hash, content.size());
            return ContentRows.countChunks(sql, hash);
        }));
        for (int chunk = had; chunk < content.chunks(); chunk += CHUNKS_AT_ONCE) {
            int from = chunk;
            List<String> chunks = await(Uni.createFrom().completionStage(content.read(from, from + CHUNKS_AT_ONCE)));
            await(database.write(sessionId, sql -> {
                ContentRows.insertChunks(sql, hash, from, chunks);
                return true;
            }));
        }
    }

    private String textOf(Part part, String head) {
        LoadedText known = last;
        String text = known.hash().equals(part.hash()) ? known.text().get() : null;
        if (text == null) {
            text = new StoredContent(database, part, head).text();
            last = new LoadedText(part.hash(), new WeakReference<>(text));
        }
        return text;
    }

    private static Stored inPlaceOf(Stored stored, JsonNode event) {
        return new Stored(stored.seq(), stored.time(), stored.runId(), Json.convert(event, Event.class));
    }

    /** By JSON Pointer. */
    private static Map<String, Content> longStringsOf(JsonNode tree) {
        Map<String, Content> found = new LinkedHashMap<>();
        findLongStrings(tree, JsonPointer::empty, found);
        return found;
    }

    private static void findLongStrings(JsonNode node, Supplier<JsonPointer> at, Map<String, Content> found) {
        if (node instanceof POJONode held && held.getPojo() instanceof Content content) {
            found.put(at.get().toString(), content);
        } else if (node.isTextual() && node.textValue().length() > Content.LARGE) {
            found.put(at.get().toString(), Content.of(node.textValue()));
        } else if (node.isArray()) {
            for (int i = 0; i < node.size(); i++) {
                int index = i;
                findLongStrings(node.get(i), () -> at.get().appendIndex(index), found);
            }
        } else {
            node.forEachEntry(
                    (name, value) -> findLongStrings(value, () -> at.get().appendProperty(name), found));
        }
    }

    private static <T> T await(Uni<T> result) {
        return result.await().indefinitely();
    }
}
