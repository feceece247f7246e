package dev.bridle.api.internal.identity;

import dev.bridle.api.internal.host.HostRoutes;
import dev.bridle.config.AuthSettings;
import dev.bridle.session.Caller;
import io.quarkus.security.AuthenticationFailedException;
import io.quarkus.security.identity.AuthenticationRequestContext;
import io.quarkus.security.identity.SecurityIdentity;
import io.quarkus.security.identity.SecurityIdentityAugmentor;
import io.quarkus.security.runtime.QuarkusSecurityIdentity;
import io.quarkus.vertx.http.runtime.security.HttpSecurityUtils;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;

/** Makes a {@link Caller} of whoever {@code quarkus-oidc}, or the application's own sign-in, has verified. */
@Singleton
final class OidcUsers implements SecurityIdentityAugmentor {
    private final UserRoles roles;
    private final List<String> adminRoles;

    OidcUsers(AuthSettings settings, UserRoles roles) {
        this.roles = roles;
        adminRoles = settings.adminRoles().orElse(List.of()).stream()
                .map(String::strip)
                .toList();
    }

    @Override
    public Uni<SecurityIdentity> augment(
            SecurityIdentity identity, AuthenticationRequestContext context, Map<String, Object> attributes) {
        RoutingContext request = HttpSecurityUtils.getRoutingContextAttribute(attributes);
        return request != null && HostRoutes.has(request)
                ? Uni.createFrom().item(identity)
                : augment(identity, context);
    }

    @Override
    public Uni<SecurityIdentity> augment(SecurityIdentity identity, AuthenticationRequestContext context) {
        if (identity.isAnonymous()) {
            return Uni.createFrom().item(identity);
        }
        String user = identity.getPrincipal().getName();
        // The local user owns the sessions of the terminal, which work in any folder.
        if (user == null || user.isBlank() || user.equals(Caller.LOCAL.user())) {
            return Uni.createFrom().failure(new AuthenticationFailedException("the token names no usable user"));
        }
        boolean admin = adminRoles.stream().anyMatch(identity::hasRole);
        return Uni.createFrom()
                .item(QuarkusSecurityIdentity.builder(identity)
                        .addAttribute(Caller.class.getName(), roles.caller(user, admin))
                        .build());
    }
}
