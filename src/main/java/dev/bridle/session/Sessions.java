package dev.bridle.session;

import dev.bridle.agent.AgentEvent;
import dev.bridle.agent.Command;
import dev.bridle.agent.Commands;
import dev.bridle.agent.Event;
import dev.bridle.agent.SessionOptions;
import dev.bridle.agent.SessionState;
import dev.bridle.agent.TraceOrigin;
import dev.bridle.agent.internal.ClientInput;
import dev.bridle.schema.Rejected;
import dev.bridle.session.internal.access.Permissions;
import dev.bridle.session.internal.archive.SessionCopy;
import dev.bridle.session.internal.content.ContentStore;
import dev.bridle.session.internal.driver.Driver;
import dev.bridle.session.internal.driver.Drivers;
import dev.bridle.session.internal.driver.NodeContext;
import dev.bridle.session.internal.driver.RunPreparer;
import dev.bridle.session.internal.tables.EventRows;
import dev.bridle.session.internal.tables.PackedEvent;
import dev.bridle.session.internal.tables.SessionRows;
import dev.bridle.session.internal.tables.TextRows;
import dev.bridle.session.internal.watch.Channels;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a client may do with sessions. Another user's session is not found; results arrive on threads that must not block. */
@Singleton
public final class Sessions {
    public static final int MAX_PAGE = 200;

    /** {@code next} is the cursor of the following page, if there is one. */
    public record Page(List<Session> sessions, @Nullable String next) {}

    private final NodeContext context;
    private final Drivers drivers;
    private final Channels channels;
    private final RunPreparer preparer;

    Sessions(NodeContext context, Drivers drivers, Channels channels, RunPreparer preparer) {
        this.context = context;
        this.drivers = drivers;
        this.channels = channels;
        this.preparer = preparer;
    }

    public Uni<Session> create(Caller caller, NewSession settings) {
        return create(caller, settings, new Command.Configure(SessionOptions.NONE, null));
    }

    /** A session that starts with its client's options and history, which are its first events. */
    public Uni<Session> create(Caller caller, NewSession settings, Command.Configure first) {
        return Uni.createFrom()
                .item(() -> check(caller, settings))
                .call(checked -> first.options().tools() == null
                        ? Uni.createFrom().voidItem()
                        : preparer.tools(caller.user(), checked)
                                .invoke(tools -> ClientInput.checkNames(first.options(), tools)))
                .chain(checked -> {
                    SessionState state = new SessionState(context.clock);
                    List<Event> events =
                            new Commands(context.loops.secrets(), 0).eventsFor(state, first, caller.user(), null);
                    String id = SessionRows.newId();
                    NewSession placed = preparer.place(id, checked);
                    if (!events.isEmpty()) {
                        return SessionCopy.write(context, id, caller.user(), copy -> {
                            state.place(events).forEach(copy::keep);
                            return copy.finish(SessionRows.CHAT, placed, Map.of());
                        });
                    }
                    return context.database.write(
                            id,
                            sql -> SessionRows.insert(sql, id, caller.user(), SessionRows.CHAT, placed, state.now()));
                });
    }

    /** Carries on the session's unfinished run here, unless a living process has it. A server does so unasked. */
    public Uni<Void> resume(Caller caller, String id) {
        return context.database
                .read(sql -> SessionRows.ownedBy(sql, caller, id))
                .chain(() -> drivers.with(id, Driver::resume));
    }

    public Uni<Session> get(Caller caller, String id) {
        return context.database.read(sql -> SessionRows.visibleTo(sql, caller, id));
    }

    /** The caller's own sessions, newest first; with {@code search}, those whose title or messages hold it. */
    public Uni<Page> list(Caller caller, @Nullable String search, @Nullable String cursor, int limit) {
        return list(caller, search, cursor, limit, false);
    }

    /** As above; with {@code byUpdate}, the session with the latest event comes first. */
    public Uni<Page> list(
            Caller caller, @Nullable String search, @Nullable String cursor, int limit, boolean byUpdate) {
        int size = Math.max(1, Math.min(limit, MAX_PAGE));
        return context.database
                .read(sql -> SessionRows.page(sql, caller.user(), search, cursor, size + 1, byUpdate))
                .map(found -> found.size() > size
                        ? new Page(found.subList(0, size), SessionRows.cursorAfter(found.get(size - 1), byUpdate))
                        : new Page(found, null));
    }

    /** Renames the session, or gives its later runs another model. */
    public Uni<Session> change(Caller caller, String id, @Nullable String title, @Nullable String model) {
        return context.database.write(id, sql -> {
            Session session = SessionRows.ownedBy(sql, caller, id);
            if (model != null) {
                checkModel(caller, session.agent(), model);
            }
            SessionRows.change(sql, id, checkTitle(title), model);
            return SessionRows.get(sql, id);
        });
    }

    /** Stops its run, if it has one. */
    public Uni<Void> delete(Caller caller, String id) {
        return context.database
                .write(id, sql -> {
                    SessionRows.ownedBy(sql, caller, id);
                    if (SessionRows.isSubagent(sql, id)) {
                        throw Rejected.badInput("A sub-agent's session is deleted with its parent's.");
                    }
                    return SessionRows.delete(sql, id);
                })
                .invoke(drivers::forgetEverywhere)
                .replaceWithVoid();
    }

    /** Answers once the command is committed. */
    public Uni<Void> submit(Caller caller, String id, Command command, @Nullable TraceOrigin origin) {
        // Nobody makes this process load a session that is not theirs to see.
        Function<Driver, Uni<Void>> submit = driver -> driver.submit(caller, command, origin);
        return drivers.find(id).isPresent() && drivers.canRead(id)
                ? drivers.with(id, submit)
                : get(caller, id).chain(row -> drivers.with(id, row, submit));
    }

    /** Stored events after this seq: 1,000 at most, and fewer when they are large. */
    public Uni<List<Frame>> events(Caller caller, String id, long after, int limit) {
        return context.database.read(sql ->
                context
                        .contents
                        .whole(EventRows.page(
                                sql, SessionRows.visibleTo(sql, caller, id).id(), after, limit))
                        .stream()
                        .map(context.contents::inline)
                        .toList());
    }

    /** A context part or a list of tool specs that one of the session's events names by hash. */
    public Uni<String> text(Caller caller, String id, String hash) {
        return context.database.read(sql -> {
            String text = TextRows.read(
                            sql, SessionRows.visibleTo(sql, caller, id).id(), List.of(hash))
                    .get(hash);
            if (text == null) {
                throw Rejected.notFound("such text in this session");
            }
            return text;
        });
    }

    /**
     * The stored events after this seq, {@code ready}, the reply so far, then everything as it happens. It fails when
     * the reader falls too far behind or the session is deleted. The caller has checked access with {@link #get}.
     */
    public Multi<Frame> frames(String id, long after) {
        return watch(id, after, context.contents::inline);
    }

    /** As {@link #frames}, without the JSON. */
    public Multi<AgentEvent> watch(String id, long after) {
        return watch(id, after, row -> new Frame(context.contents.whole(row), row.json()))
                .map(Frame::event);
    }

    /** Leaves a later run alone, if that one has ended meanwhile. */
    Uni<Void> cancelRun(Caller caller, String id, String runId) {
        return drivers.with(id, driver -> driver.cancelRun(caller, runId));
    }

    RunPreparer preparer() {
        return preparer;
    }

    NewSession check(Caller caller, NewSession settings) {
        Permissions.checkUse(caller, settings.agentOrDefault());
        checkModel(caller, settings.agentOrDefault(), settings.model());
        Integer maxTurns = settings.maxTurns();
        if (maxTurns != null && maxTurns < 1) {
            throw Rejected.badInput("'maxTurns' must be at least 1.");
        }
        Integer allowedTurns = maxTurns == null ? null : Math.min(maxTurns, context.settings.maxTurns());
        return new NewSession(
                settings.agent(), settings.model(), allowedTurns, checkTitle(settings.title()), settings.workspace());
    }

    private Multi<Frame> watch(String id, long after, UnaryOperator<Frame> unpack) {
        return channels.watch(id, after, context.newReader())
                .onItem()
                .transformToUniAndConcatenate(frame -> PackedEvent.isPacked(frame)
                        ? ContentStore.onWorker(() -> unpack.apply(frame))
                        : Uni.createFrom().item(frame));
    }

    private void checkModel(Caller caller, String agent, @Nullable String model) {
        if (model != null) {
            context.admissions.forEach(admission -> admission.checkModel(caller, model));
        }
        preparer.check(agent, model);
    }

    private @Nullable String checkTitle(@Nullable String title) {
        if (title != null && (title.isBlank() || title.length() > SessionRows.MAX_TITLE)) {
            throw Rejected.badInput("'title' must have 1 to " + SessionRows.MAX_TITLE + " characters.");
        }
        return title == null ? null : context.loops.secrets().mask(title.strip());
    }
}
