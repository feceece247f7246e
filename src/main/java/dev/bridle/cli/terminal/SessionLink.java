package dev.bridle.cli.terminal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.agent.AgentEvent;
import dev.bridle.agent.Command;
import dev.bridle.agent.Event;
import dev.bridle.agent.Stored;
import dev.bridle.agent.internal.delegation.Handover;
import dev.bridle.schema.Ids;
import dev.bridle.schema.Rejected;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One session and its sub-agents at work, followed from a terminal: what they do, and the commands that they are sent. */
public final class SessionLink {
    static final String LEFT_TO_APPROVERS = "Only an approver of this agent may answer, so the run waits for one.";

    private final SessionHost host;
    private final String id;
    private final Inbox inbox;
    private final Activity activity;

    /** By session: this one first, then its sub-agents. */
    private final Map<String, Activity> followed = new LinkedHashMap<>();

    public SessionLink(SessionHost host, String id, Inbox inbox) {
        this.host = host;
        this.id = id;
        this.inbox = inbox;
        this.activity = new Activity(id, null);
        followed.put(id, activity);
        inbox.watch(host, id);
    }

    /** Waits for the next thing that happens. Throws if the session cannot be followed any more. */
    Inbox.Item next() {
        return next(Long.MAX_VALUE);
    }

    Inbox.Item next(long millis) {
        Inbox.Item item = inbox.take(millis);
        if (item instanceof Inbox.Lost lost && lost.sessionId().equals(id)) {
            throw lost.cause();
        }
        if (!(item instanceof Inbox.Seen seen)) {
            return item;
        }
        Activity source = followed.get(seen.sessionId());
        if (source == null) {
            return new Inbox.Tick();
        }
        source.apply(seen.event());
        followSubagents(seen.event() instanceof AgentEvent.Ready);
        String subagent = source.subagent();
        return subagent == null
                ? item
                : new Inbox.SubagentEvent(subagent, seen.event() instanceof Stored stored ? stored.event() : null);
    }

    /** Gives the message's id, which its {@link Event.UserMessage} will have. */
    String prompt(String text) {
        return prompt(text, null);
    }

    String prompt(String text, @Nullable JsonNode outputSchema) {
        return queue(messageId -> new Command.Prompt(text, null, messageId, outputSchema));
    }

    String steer(String text) {
        return queue(messageId -> new Command.Steer(text, null, messageId));
    }

    /** Sends a command that gives the session work, under a new id. */
    String queue(Function<String, Command> command) {
        String messageId = Ids.random("msg");
        host.send(id, command.apply(messageId));
        activity.sent(messageId);
        return messageId;
    }

    /** Says whether this user may answer. If not, the run goes on waiting for one of its agent's approvers. */
    boolean answer(Approval approval, Command.Approve answer) {
        return answer(approval.sessionId(), answer.callId(), answer);
    }

    void answer(Question question, Command.ToolResult answer) {
        answer(question.sessionId(), answer.callId(), answer);
    }

    /** Ends the run, and takes back what is queued behind it. */
    void cancel() {
        activity.queued().forEach(messageId -> sendUnlessMoot(id, new Command.Withdraw(messageId)));
        sendUnlessMoot(id, new Command.Cancel());
    }

    /** Whether the events that were stored before this link have all come. */
    boolean isCaughtUp() {
        return activity.isCaughtUp();
    }

    boolean isBusy() {
        return activity.isBusy();
    }

    boolean isUnused() {
        return activity.isUnused();
    }

    Optional<Approval> nextApproval() {
        return current().flatMap(each -> each.approvals().stream()).findFirst();
    }

    Optional<Question> nextQuestion() {
        return current().flatMap(each -> each.questions().stream()).findFirst();
    }

    boolean isWaiting(Approval approval) {
        return current().anyMatch(each -> each.approvals().contains(approval));
    }

    boolean isWaiting(Question question) {
        return current().anyMatch(each -> each.questions().contains(question));
    }

    /** For a terminal that cannot ask, since the run would wait for ever. */
    void declineQuestions() {
        current()
                .flatMap(each -> each.questions().stream())
                .toList()
                .forEach(question -> answer(question, question.decline("There is nobody to ask.")));
    }

    List<String> subagentProgress() {
        return followed.values().stream().skip(1).map(Activity::progress).toList();
    }

    SessionHost host() {
        return host;
    }

    String id() {
        return id;
    }

    private Stream<Activity> current() {
        return followed.values().stream().filter(Activity::isCaughtUp);
    }

    /** A sub-agent that was at work before this terminal came may have lost its process, and is then taken up. */
    private void followSubagents(boolean resumes) {
        Set<String> wanted = new HashSet<>(Set.of(id));
        for (Event.ToolWaiting call :
                current().flatMap(each -> each.delegations().stream()).toList()) {
            String child = Objects.requireNonNull(call.sessionId());
            wanted.add(child);
            if (followed.putIfAbsent(child, new Activity(child, Handover.agentOf(call))) == null) {
                inbox.watch(host, child);
                if (resumes) {
                    host.resume(child);
                }
            }
        }
        followed.keySet().stream().filter(each -> !wanted.contains(each)).forEach(inbox::forget);
        followed.keySet().retainAll(wanted);
    }

    private boolean answer(String sessionId, String callId, Command answer) {
        boolean may = sendUnlessMoot(sessionId, answer) != Rejected.Kind.FORBIDDEN;
        Optional.ofNullable(followed.get(sessionId)).ifPresent(each -> each.answered(callId));
        return may;
    }

    /** Such a command is refused when the session has moved on meanwhile, and then its events say how. Gives the kind of refusal. */
    private Rejected.@Nullable Kind sendUnlessMoot(String sessionId, Command command) {
        try {
            host.send(sessionId, command);
            return null;
        } catch (Rejected e) {
            if (e.kind() == Rejected.Kind.UNAVAILABLE) {
                throw e;
            }
            return e.kind();
        }
    }
}
