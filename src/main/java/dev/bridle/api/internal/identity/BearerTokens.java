package dev.bridle.api.internal.identity;

import dev.bridle.api.internal.host.HostRoutes;
import dev.bridle.config.AuthSettings;
import dev.bridle.schema.Ids;
import dev.bridle.schema.Rejected;
import dev.bridle.session.Caller;
import io.quarkus.security.identity.IdentityProviderManager;
import io.quarkus.security.identity.SecurityIdentity;
import io.quarkus.security.runtime.QuarkusPrincipal;
import io.quarkus.security.runtime.QuarkusSecurityIdentity;
import io.quarkus.vertx.http.runtime.security.ChallengeData;
import io.quarkus.vertx.http.runtime.security.HttpAuthenticationMechanism;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Knows the configured tokens, and the local user when authentication is off. Any other token is left to OIDC. */
@Singleton
final class BearerTokens implements HttpAuthenticationMechanism {
    private static final String SCHEME = "Bearer ";

    /** By hash, so that the time of a look-up says nothing about a token. */
    private final Map<String, SecurityIdentity> byTokenHash = new HashMap<>();

    private final @Nullable SecurityIdentity everyone;

    BearerTokens(AuthSettings settings, UserRoles roles) {
        everyone = settings.enabled() ? null : identityOf(roles.caller(Caller.LOCAL.user(), true));
        settings.tokens().forEach((user, written) -> {
            String setting = "bridle.auth.tokens." + user;
            String token = written.strip();
            if (user.equals(Caller.LOCAL.user())) {
                throw Rejected.badSetting(setting, "this name is kept for the terminal's user");
            }
            SecurityIdentity other = byTokenHash.put(Ids.hash(token), identityOf(roles.caller(user, false)));
            if (other != null) {
                throw Rejected.badSetting(setting, other.getPrincipal().getName() + " has the same token");
            }
        });
    }

    @Override
    public Uni<SecurityIdentity> authenticate(RoutingContext request, IdentityProviderManager providers) {
        return Uni.createFrom()
                .item(
                        HostRoutes.has(request)
                                ? null
                                : identify(request.request().getHeader(HttpHeaders.AUTHORIZATION)));
    }

    @Nullable
    SecurityIdentity identify(@Nullable String authorization) {
        if (everyone != null
                || authorization == null
                || !authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            return everyone;
        }
        return byTokenHash.get(Ids.hash(authorization.substring(SCHEME.length()).strip()));
    }

    /** None: the challenge is part of the refusal that {@code Refusals} writes. */
    @Override
    public Uni<ChallengeData> getChallenge(RoutingContext request) {
        return Uni.createFrom().nullItem();
    }

    /** Before OIDC, which fails a token that it does not know. */
    @Override
    public int getPriority() {
        return 2 * DEFAULT_PRIORITY;
    }

    static SecurityIdentity identityOf(Caller caller) {
        return QuarkusSecurityIdentity.builder()
                .setPrincipal(new QuarkusPrincipal(caller.user()))
                .addAttribute(Caller.class.getName(), caller)
                .build();
    }
}
