package dev.bridle.api.internal.socket;

import dev.bridle.schema.Rejected;
import dev.bridle.session.Frame;
import dev.bridle.session.internal.concurrent.OperationQueue;
import dev.bridle.session.internal.watch.LogReader;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.websocketx.ContinuationWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.quarkus.websockets.next.CloseReason;
import io.quarkus.websockets.next.WebSocketConnection;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.MultiSubscriber;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Writes frames to a connection no faster than its reader takes them. A large one goes out in fragments, between which
 * no other message may come, so all of the connection's messages take turns here.
 */
final class FrameSender implements MultiSubscriber<Frame> {
    private static final int SESSION_GONE = 4404;
    private static final int TRY_AGAIN_LATER = 1013;

    /** How much may wait for the kernel before the next frame is held back. */
    private static final int BATCH_CHARS = 8 << 10;

    private final WebSocketConnection connection;
    private final Channel channel;
    private final LogReader reader;
    private final OperationQueue turns;
    private final CompletableFuture<Void> started = new CompletableFuture<>();
    private volatile Flow.@Nullable Subscription subscription;
    private int unsentChars;
    private boolean flushIsDue;

    FrameSender(WebSocketConnection connection, Channel channel, LogReader reader) {
        this.channel = channel;
        this.reader = reader;
        this.turns = new OperationQueue(channel.eventLoop());
        this.connection = connection;
    }

    Uni<Void> firstFrameSent() {
        return Uni.createFrom().completionStage(started);
    }

    @Override
    public void onSubscribe(Flow.Subscription newSubscription) {
        subscription = newSubscription;
        newSubscription.request(1);
    }

    @Override
    public void onItem(Frame frame) {
        if (!channel.eventLoop().inEventLoop()) {
            channel.eventLoop().execute(() -> onItem(frame));
            return;
        }
        if (LogReader.isSmall(frame)) {
            writeInBatch(frame.json());
        } else {
            turns.run(() -> writeFragments(frame)).subscribe().with(sent -> requestNext(), this::giveUp);
        }
        started.complete(null);
    }

    @Override
    public void onFailure(Throwable failure) {
        boolean gone = failure instanceof Rejected rejected && rejected.kind() == Rejected.Kind.NOT_FOUND;
        String code = failure instanceof Rejected rejected ? rejected.failure().code() : "INTERNAL";
        close(new CloseReason(gone ? SESSION_GONE : TRY_AGAIN_LATER, code));
        started.complete(null);
    }

    @Override
    public void onCompletion() {
        close(CloseReason.NORMAL);
    }

    Uni<Void> send(String message) {
        return turns.run(() -> write(new TextWebSocketFrame(message)));
    }

    /** A client of this user that still has a token resumes. The browser that signed out cannot. */
    void signedOut() {
        stop();
        close(new CloseReason(TRY_AGAIN_LATER, "SIGNED_OUT"));
    }

    void stop() {
        Flow.Subscription current = subscription;
        if (current != null) {
            current.cancel();
        }
    }

    /**
     * The frames that come within one task of the event loop, such as those of one commit, share a system call. It is made
     * after that task, so the run's next step does not wait for it.
     */
    private void writeInBatch(String message) {
        int chars = message.length();
        unsentChars += chars;
        boolean isFull = unsentChars > BATCH_CHARS;
        channel.write(new TextWebSocketFrame(message)).addListener(written -> {
            unsentChars -= chars;
            if (!written.isSuccess()) {
                giveUp(written.cause());
            } else if (isFull) {
                requestNext();
            }
        });
        if (!flushIsDue) {
            flushIsDue = true;
            channel.eventLoop().execute(() -> {
                flushIsDue = false;
                channel.flush();
            });
        }
        if (!isFull) {
            requestNext();
        }
    }

    private void giveUp(Throwable failure) {
        stop();
        onFailure(failure);
    }

    private Uni<Void> writeFragments(Frame frame) {
        AtomicBoolean begun = new AtomicBoolean();
        return reader.bytes(frame)
                .onItem()
                .transformToUniAndConcatenate(bytes -> {
                    ByteBuf data = Unpooled.wrappedBuffer(bytes.getBytes());
                    return write(
                            begun.getAndSet(true)
                                    ? new ContinuationWebSocketFrame(false, 0, data)
                                    : new TextWebSocketFrame(false, 0, data));
                })
                .onItem()
                .ignoreAsUni()
                .chain(() -> write(new ContinuationWebSocketFrame()))
                .emitOn(channel.eventLoop());
    }

    /** Answers on the event loop, once the kernel has taken the bytes. */
    private Uni<Void> write(WebSocketFrame frame) {
        return Uni.createFrom()
                .emitter(result -> channel.writeAndFlush(frame).addListener(written -> {
                    if (written.isSuccess()) {
                        result.complete(null);
                    } else {
                        result.fail(written.cause());
                    }
                }));
    }

    private void close(CloseReason reason) {
        if (!connection.isClosed()) {
            connection.close(reason).subscribe().with(closed -> {}, lost -> {});
        }
    }

    private void requestNext() {
        Flow.Subscription current = subscription;
        if (current != null) {
            current.request(1);
        }
    }
}
