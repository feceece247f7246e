package dev.bridle.tool.internal.command;

import dev.bridle.schema.Ids;
import dev.bridle.telemetry.Secrets;
import dev.bridle.tool.ToolContext;
import dev.bridle.tool.ToolResult;
import io.smallrye.mutiny.Uni;
import java.nio.CharBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One command, and what it has written. */
final class Job implements Consumer<CharBuffer> {
    /** Below what a model is shown of any result, so that a page loses no middle. */
    private static final int PAGE_CHARS = 48_000;

    /** Short enough for a model to copy, and never one that an earlier process gave out. */
    private final String id = Ids.random("cmd").substring(0, 12);

    private final String sessionId;
    private final String user;
    private final OutputLog log;
    private final Screen screen;
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();
    private Consumer<String> live;
    private @Nullable String ending;
    private long unread;

    Job(ToolContext context, Secrets secrets) {
        this.sessionId = context.sessionId();
        this.user = context.user();
        this.live = context.output();
        this.log = new OutputLog(secrets);
        this.screen = new Screen(log::append);
    }

    String id() {
        return id;
    }

    String sessionId() {
        return sessionId;
    }

    String user() {
        return user;
    }

    @Override
    public synchronized void accept(CharBuffer piece) {
        live.accept(screen.write(piece));
    }

    /** Only the first ending counts. */
    void end(String how) {
        synchronized (this) {
            ending = ending == null ? how : ending;
            unwatch();
        }
        stopped.complete(null);
    }

    /** Its call has ended, and is not to be held on to. */
    synchronized void unwatch() {
        live = text -> {};
    }

    /** Cancelling it leaves the command running. */
    Uni<Void> ended() {
        return Uni.createFrom().completionStage(stopped::copy);
    }

    boolean isRunning() {
        return !stopped.isDone();
    }

    synchronized boolean isLong() {
        screen.settle();
        return log.length() > PAGE_CHARS;
    }

    /** All of a command that has ended, or else its two ends and how to read the middle. */
    synchronized ToolResult result(String status, boolean isError) {
        boolean whole = !isLong();
        long length = log.length();
        long from = whole ? length : log.pageEnd(0, PAGE_CHARS / 2);
        String text = log.read(0, from, true);
        if (!whole) {
            long to = log.kept(length - PAGE_CHARS / 2);
            text = lines(
                            text,
                            "[... " + (to - from) + " characters truncated ...]\n[bash_output gives them, with id " + id
                                    + " and offset " + from + "]\n")
                    + log.read(to, length, true);
        }
        return new ToolResult(
                lines(text.isEmpty() ? "(no output)" : text, status), List.of(), isError, whole ? null : length, null);
    }

    /** A page of output, and how the command stands. With no offset, it goes on from the last page. */
    synchronized String page(@Nullable Long offset) {
        screen.settle();
        long wanted = Math.min(offset == null ? unread : offset, log.length());
        long from = log.kept(wanted);
        unread = log.pageEnd(from, PAGE_CHARS);
        String text = log.read(from, unread, ending != null);
        return (from > wanted ? "[" + (from - wanted) + " characters are no longer kept.]\n" : "")
                + lines(
                        text.isEmpty() ? "(no new output)" : text,
                        "[" + id + " " + (ending == null ? "is running" : ending) + "."
                                + (unread < log.length()
                                        ? " There is more, up to " + log.length() + ": use offset " + unread + ".]"
                                        : "]"));
    }

    synchronized void discard() {
        log.close();
    }

    private static String lines(String text, String next) {
        return text + (next.isEmpty() || text.endsWith("\n") ? "" : "\n") + next;
    }
}
