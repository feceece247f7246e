package dev.bridle.api.internal.identity;

import dev.bridle.api.internal.host.HostRoutes;
import dev.bridle.session.Caller;
import dev.bridle.session.internal.access.Permissions;
import dev.bridle.session.internal.access.Rights;
import dev.bridle.session.internal.access.SessionTokens;
import io.quarkus.security.AuthenticationFailedException;
import io.quarkus.security.identity.IdentityProviderManager;
import io.quarkus.security.identity.SecurityIdentity;
import io.quarkus.security.runtime.QuarkusSecurityIdentity;
import io.quarkus.vertx.http.runtime.security.ChallengeData;
import io.quarkus.vertx.http.runtime.security.HttpAuthenticationMechanism;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lets the bearer of a session token in as the session's user, on the few routes that are listed here. */
@Singleton
final class SessionTokenMechanism implements HttpAuthenticationMechanism {
    private static final Pattern HEADER = Pattern.compile("(?i:Bearer) +(" + SessionTokens.FORM + ") *");
    private static final Pattern OPENED =
            Pattern.compile("/v1/sessions/([^/]+)/(?:(?:events|commands|ws)/?|files(?:/.*)?)");

    /** Quarkus closes a WebSocket when this attribute of its identity, in seconds since 1970, has passed. */
    private static final String EXPIRY = "quarkus.identity.expire-time";

    private final Provider<SessionTokens> tokens;
    private final UserRoles roles;

    SessionTokenMechanism(Provider<SessionTokens> tokens, UserRoles roles) {
        this.tokens = tokens;
        this.roles = roles;
    }

    @Override
    public Uni<SecurityIdentity> authenticate(RoutingContext request, IdentityProviderManager providers) {
        Matcher header = HEADER.matcher(String.valueOf(request.request().getHeader(HttpHeaders.AUTHORIZATION)));
        if (HostRoutes.has(request) || !header.matches()) {
            return Uni.createFrom().nullItem();
        }
        Context context = request.vertx().getOrCreateContext();
        return tokens.get()
                .find(header.group(1))
                .emitOn(task -> context.runOnContext(nothing -> task.run()))
                .map(grant -> admit(request, grant.orElseThrow(AuthenticationFailedException::new)));
    }

    @Override
    public Uni<ChallengeData> getChallenge(RoutingContext request) {
        return Uni.createFrom().nullItem();
    }

    /** Before {@link BearerTokens}, so that a token is as narrow on a server without authentication. */
    @Override
    public int getPriority() {
        return 3 * DEFAULT_PRIORITY;
    }

    private SecurityIdentity admit(RoutingContext request, SessionTokens.Grant grant) {
        Matcher route = OPENED.matcher(request.normalizedPath());
        if (!route.matches() || !route.group(1).equals(grant.sessionId())) {
            throw Permissions.forbidden(
                    "A session token opens only its session's events, commands, files and WebSocket.");
        }
        endStreamAt(grant.expiresAt(), request);
        Rights rights = roles.caller(grant.user(), false).rights().confinedTo(grant.sessionId());
        return QuarkusSecurityIdentity.builder(BearerTokens.identityOf(new Caller(grant.user(), false, rights)))
                .addAttribute(EXPIRY, grant.expiresAt().getEpochSecond())
                .build();
    }

    /** Server-sent events would otherwise outlast the token. */
    private static void endStreamAt(Instant expiry, RoutingContext request) {
        if (!request.normalizedPath().matches(".*/events/?")) {
            return;
        }
        Vertx vertx = request.vertx();
        long millis = Math.max(1, Duration.between(Instant.now(), expiry).toMillis());
        long timer = vertx.setTimer(millis, fired -> request.response().reset());
        request.addEndHandler(ended -> vertx.cancelTimer(timer));
    }
}
