package dev.bridle.cli.terminal;

import dev.bridle.agent.Event;
import dev.bridle.tool.Decision;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What a session is doing, folded from its events. Other clients may act on it too, so nothing is assumed. */
final class Activity {
    private final Set<String> queued = new HashSet<>();
    private final Map<String, Approval> waiting = new LinkedHashMap<>();
    private boolean running;

    void apply(Event event) {
        if (event instanceof Event.Queued message) {
            queued.add(message.id());
        } else if (event instanceof Event.UserMessage message) {
            queued.remove(message.id());
        } else if (event instanceof Event.Withdrawn withdrawn) {
            withdrawn.ids().forEach(queued::remove);
        } else if (event instanceof Event.RunStart) {
            running = true;
        } else if (event instanceof Event.PermissionDecision decision && decision.decision() == Decision.ASK) {
            waiting.put(decision.callId(), new Approval(decision));
        } else if (event instanceof Event.PermissionDecision decision) {
            waiting.remove(decision.callId());
        } else if (event instanceof Event.ToolResult result) {
            waiting.remove(result.callId());
        } else if (event instanceof Event.RunEnd) {
            running = false;
            waiting.clear();
        }
    }

    /** A message counts from when it is sent, since its event comes later. */
    void sent(String messageId) {
        queued.add(messageId);
    }

    /** So does an answer. */
    void answered(Approval approval) {
        waiting.remove(approval.ask().callId());
    }

    boolean isBusy() {
        return running || !queued.isEmpty();
    }

    List<String> queued() {
        return List.copyOf(queued);
    }

    Optional<Approval> nextApproval() {
        return waiting.values().stream().findFirst();
    }
}
