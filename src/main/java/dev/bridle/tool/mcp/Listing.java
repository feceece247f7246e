package dev.bridle.tool.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One reading of a server's tools. An entry or a later page that is at fault is reported, and the rest are kept. */
final class Listing {
    private static final int MAX_PAGES = 100;
    private static final Duration PAGE_WAIT = Duration.ofSeconds(5);

    private final String server;
    private final Connection connection;
    private final Consumer<String> onProblem;
    private final Map<String, ListedTool> tools = new LinkedHashMap<>();
    private final Set<JsonNode> cursors = new HashSet<>();
    private final long begun = System.nanoTime();
    private long freshMillis = Long.MAX_VALUE;

    private Listing(String server, Connection connection, Consumer<String> onProblem) {
        this.server = server;
        this.connection = connection;
        this.onProblem = onProblem;
    }

    static Uni<Listing> read(String server, Connection connection, Consumer<String> onProblem) {
        return Uni.createFrom().deferred(() -> {
            Listing listing = new Listing(server, connection, onProblem);
            connection.watchTools();
            // Some servers have tools and do not say so.
            Uni<Void> pages = connection.declaresTools()
                    ? connection.listTools(null).chain(listing::take)
                    : listing.tryFrom(null);
            return pages.replaceWith(listing);
        });
    }

    Connection connection() {
        return connection;
    }

    List<ListedTool> tools() {
        return List.copyOf(tools.values());
    }

    boolean isStale() {
        return connection.toolsChanged() || TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - begun) >= freshMillis;
    }

    static String leftOut(JsonNode entry, @Nullable String cause) {
        return "lists a tool '%s' that is left out: %s"
                .formatted(entry.path("name").asText(), cause);
    }

    private Uni<Void> tryFrom(@Nullable String cursor) {
        return connection
                .listTools(cursor)
                .ifNoItem()
                .after(PAGE_WAIT)
                .failWith(() -> new McpFailure(McpFailure.NO_ANSWER))
                .chain(this::take)
                .onFailure()
                .invoke(failure -> onProblem.accept("did not list all its tools: " + McpFailure.causeOf(failure)))
                .onFailure()
                .recoverWithNull();
    }

    /** Rewriting a large listing's schemas is too much work for an event loop. */
    private Uni<Void> take(JsonNode page) {
        return Uni.createFrom()
                .item(page.path("nextCursor"))
                .emitOn(Infrastructure.getDefaultWorkerPool())
                .chain(cursor -> {
                    page.path("tools").forEach(this::add);
                    freshMillis = Math.min(freshMillis, page.path("ttlMs").asLong(Long.MAX_VALUE));
                    if (!cursor.isValueNode() || cursor.isNull()) {
                        return Uni.createFrom().voidItem();
                    }
                    if (!cursors.add(cursor) || cursors.size() == MAX_PAGES) {
                        onProblem.accept("lists its tools without end; those so far are used");
                        return Uni.createFrom().voidItem();
                    }
                    return tryFrom(cursor.asText());
                });
    }

    private void add(JsonNode entry) {
        try {
            ListedTool tool = ListedTool.of(server, entry);
            tools.putIfAbsent(tool.name(), tool);
        } catch (RuntimeException e) {
            onProblem.accept(leftOut(entry, e.getMessage()));
        }
    }
}
