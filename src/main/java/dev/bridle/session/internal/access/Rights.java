package dev.bridle.session.internal.access;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How the agents' settings, and the token that was shown, widen or narrow what one caller may do.
 *
 * @param barredFrom the agents that have a list of users without the caller
 * @param approves the agents whose asks the caller answers
 * @param leftToOthers the agents that have approvers, of whom the caller is none
 * @param onlySession the session of a session token
 */
public record Rights(
        Set<String> barredFrom,
        Set<String> approves,
        Set<String> leftToOthers,
        @Nullable String onlySession) {
    /** For whoever has the settings in hand anyway: the terminal, and code in this process. */
    public static final Rights OF_OWNER = new Rights(Set.of(), Set.of(), Set.of(), null);

    /** Whoever holds a session token is no approver, even if the user who made it is one. */
    public Rights confinedTo(String sessionId) {
        Set<String> withApprovers = new HashSet<>(leftToOthers);
        withApprovers.addAll(approves);
        return new Rights(barredFrom, Set.of(), Set.copyOf(withApprovers), sessionId);
    }

    public boolean mayUse(String agent) {
        return !barredFrom.contains(agent);
    }

    public List<String> usable(List<String> agents) {
        return agents.stream().filter(this::mayUse).toList();
    }
}
