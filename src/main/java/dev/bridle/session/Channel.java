package dev.bridle.session;

import dev.bridle.agent.AgentEvent;
import dev.bridle.schema.Rejected;
import dev.bridle.store.Database;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/**
 * Hands one session's events to its watchers on this node, each stored one once and in order, whether it was committed
 * here or found in the database. It holds no history, so an idle watched session costs next to nothing. It lives on
 * its lane.
 */
final class Channel {
    private static final Logger LOG = Logger.getLogger(Channel.class);
    private static final long UNKNOWN = -1;
    private static final long ASK_INTERVAL_MILLIS = 500;

    final Lane lane;
    private final String sessionId;
    private final Database database;
    private final Peers peers;
    private final Serial serial;
    private final List<Watcher> watchers = new CopyOnWriteArrayList<>();
    private final InProgress inProgress = new InProgress();
    private long lastSeq = UNKNOWN;
    private long askedAt;

    /** Counted by {@link Channels}. */
    int holders;

    Channel(String sessionId, Lane lane, Database database, Peers peers) {
        this.sessionId = sessionId;
        this.lane = lane;
        this.database = database;
        this.peers = peers;
        this.serial = new Serial(lane);
    }

    /** Brings the channel to this seq at least, reading what it has not seen. */
    Uni<Void> advanceTo(long seq) {
        return serial.run(() -> readUpTo(seq));
    }

    /** Gives the seq up to which the watcher must read the database itself; all after it comes through its buffer. */
    Uni<Long> attach(Watcher watcher, Session session) {
        return serial.run(() -> readUpTo(session.lastSeq()).map(ready -> {
            watcher.offer(Frame.of(new AgentEvent.Ready(lastSeq)));
            inProgress.allSoFar().forEach(event -> watcher.offer(Frame.of(event)));
            watchers.add(watcher);
            if (session.status() == Session.Status.RUNNING) {
                askForText();
            }
            return lastSeq;
        }));
    }

    void detach(Watcher watcher) {
        // In turn, so that it cannot overtake the attach.
        inBackground(() -> Uni.createFrom().voidItem().invoke(() -> watchers.remove(watcher)));
    }

    void publish(Frame frame) {
        if (frame.stored().seq() == lastSeq + 1) {
            lastSeq++;
            inProgress.add(frame.stored());
            offer(frame);
        }
    }

    void publish(AgentEvent.Live event, long atSeq) {
        AgentEvent.Live news = inProgress.add(event, atSeq);
        if (news != null && !watchers.isEmpty()) {
            offer(Frame.of(news));
        }
    }

    /** Another process says that the log has grown. */
    void follow(long seq) {
        inBackground(() -> readUpTo(seq));
    }

    /** Another node's live event, which must not overtake the stored ones before it. */
    void follow(AgentEvent.Live event, long atSeq) {
        inBackground(() -> readUpTo(atSeq).invoke(() -> {
            publish(event, atSeq);
            if (inProgress.missesText()) {
                askForText();
            }
        }));
    }

    List<AgentEvent.Live> textSoFar() {
        return inProgress.textSoFar();
    }

    void close(Rejected why) {
        lane.execute(() -> watchers.forEach(watcher -> watcher.cutOff(why)));
    }

    private void askForText() {
        long now = System.currentTimeMillis();
        if (now - askedAt > ASK_INTERVAL_MILLIS) {
            askedAt = now;
            peers.askForText(sessionId);
        }
    }

    private Uni<Void> readUpTo(long seq) {
        if (lastSeq == UNKNOWN) {
            lastSeq = seq;
        }
        long after = lastSeq;
        if (after >= seq) {
            return Uni.createFrom().voidItem();
        }
        return database.read(sql -> EventRows.page(sql, sessionId, after, seq - after))
                .emitOn(lane)
                .chain(page -> {
                    page.forEach(this::publish);
                    return page.isEmpty() ? Uni.createFrom().voidItem() : readUpTo(seq);
                });
    }

    private void offer(Frame frame) {
        watchers.forEach(watcher -> watcher.offer(frame));
    }

    /** A failure here is mended by the next sweep. */
    private void inBackground(Supplier<Uni<? extends Void>> operation) {
        serial.run(operation)
                .subscribe()
                .with(done -> {}, failure -> LOG.debug("A watched session is behind", failure));
    }
}
