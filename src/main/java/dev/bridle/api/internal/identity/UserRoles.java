package dev.bridle.api.internal.identity;

import dev.bridle.config.AuthSettings;
import dev.bridle.config.internal.AccessSettings;
import dev.bridle.schema.Rejected;
import dev.bridle.session.Caller;
import dev.bridle.session.internal.access.Rights;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Says what the settings make of a user's name: an admin, a user of some agents, an approver of others. */
@Singleton
final class UserRoles {
    private final AuthSettings auth;
    private final Set<String> admins;
    private final Map<String, Set<String>> users = new HashMap<>();
    private final Map<String, Set<String>> approvers = new HashMap<>();

    UserRoles(AuthSettings auth, AccessSettings access) {
        this.auth = auth;
        admins = names("bridle.auth.admins", auth.admins().orElse(List.of()));
        access.agents().forEach((name, agent) -> {
            String key = "bridle.agents." + name;
            agent.users().ifPresent(list -> users.put(name, names(key + ".users", list)));
            agent.approvers().ifPresent(list -> approvers.put(name, names(key + ".approvers", list)));
        });
    }

    /** @param admin whether something besides the list of admins makes the user one */
    Caller caller(String user, boolean admin) {
        Rights rights = new Rights(
                agents(users, user, false), agents(approvers, user, true), agents(approvers, user, false), null);
        return new Caller(user, admin || admins.contains(user), rights);
    }

    private static Set<String> agents(Map<String, Set<String>> lists, String user, boolean listed) {
        return lists.entrySet().stream()
                .filter(list -> list.getValue().contains(user) == listed)
                .map(Map.Entry::getKey)
                .collect(Collectors.toUnmodifiableSet());
    }

    private Set<String> names(String setting, List<String> written) {
        Set<String> names = written.stream().map(String::strip).collect(Collectors.toUnmodifiableSet());
        if (auth.oidcIssuer().isEmpty()) {
            names.forEach(name -> refuseOtherCase(setting, name, auth.tokens().keySet()));
        }
        return names;
    }

    /** BRIDLE_AUTH_TOKENS_ADA makes the user "ada", so "ADA" in a list would silently be nobody. */
    private static void refuseOtherCase(String setting, String name, Set<String> known) {
        for (String user : known) {
            if (user.equalsIgnoreCase(name) && !known.contains(name)) {
                throw Rejected.badSetting(setting, "there is no user '" + name + "'; write '" + user + "'");
            }
        }
    }
}
