package dev.bridle.api.internal.filter;

import dev.bridle.api.Refusal;
import dev.bridle.api.Refusals;
import dev.bridle.api.auth.Callers;
import dev.bridle.api.auth.Traffic;
import dev.bridle.api.internal.host.HostRoutes;
import dev.bridle.api.internal.identity.SocketToken;
import dev.bridle.api.internal.request.ServerSentEvents;
import dev.bridle.schema.Rejected;
import dev.bridle.session.Caller;
import io.quarkus.security.UnauthorizedException;
import io.quarkus.security.identity.SecurityIdentity;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.quarkus.vertx.http.runtime.security.QuarkusHttpUser;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Every request passes here, whatever its route: first where it comes from, then Quarkus's authentication, then
 * whether this user may go on.
 */
@Singleton
final class Gate {
    private static final int BEFORE_AUTHENTICATION = 1000;
    private static final int AFTER_AUTHENTICATION = 150;
    private static final String ACCESS = "bridle.access";

    /** The routes that hold their connection for as long as a model writes. */
    private static final Pattern LONG_LIVED = Pattern.compile("/v1/(complete|agui|runs|responses|chat/completions)/?");

    private final AllowedSites sites;
    private final Traffic traffic;
    private final Refusals refusals;
    private final BrowserHeaders browser = new BrowserHeaders();

    Gate(AllowedSites sites, Traffic traffic, Refusals refusals) {
        this.sites = sites;
        this.traffic = traffic;
        this.refusals = refusals;
    }

    void install(@Observes Filters filters) {
        filters.register(step(this::screen), BEFORE_AUTHENTICATION);
        filters.register(step(this::admit), AFTER_AUTHENTICATION);
    }

    private Handler<RoutingContext> step(Handler<RoutingContext> check) {
        return context -> {
            try {
                if (!HostRoutes.has(context)) {
                    check.handle(context);
                }
            } catch (Rejected | UnauthorizedException refused) {
                refusals.send(context, Refusal.of(refused));
            }
            if (!context.response().ended()) {
                context.next();
            }
        };
    }

    private void screen(RoutingContext context) {
        HttpServerRequest request = context.request();
        Access access = Access.to(pathOf(context));
        context.put(ACCESS, access);
        browser.protect(context, access == Access.PAGE_FILE);
        if (!sites.answersTo(request.authority())) {
            throw forbidden("HOST_NOT_ALLOWED", "Use localhost, or add this host's name to bridle.allowed-hosts.");
        }
        checkOrigin(context);
        LargeBodies.checkDeclaredLength(request, pathOf(context));
        if (isPreflight(request)) {
            browser.answerPreflight(context);
        } else if (access == Access.PAGE_FILE || access == Access.OPEN) {
            // A stale token or cookie must not keep anyone from the page that replaces it.
            request.headers().remove(HttpHeaders.AUTHORIZATION).remove(HttpHeaders.COOKIE);
        } else if (isUpgrade(request)) {
            SocketToken.moveToAuthorization(request.headers());
        }
    }

    /** Any site's page may send a read: without the CORS headers, its browser does not show it the answer. */
    private void checkOrigin(RoutingContext context) {
        HttpServerRequest request = context.request();
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        if (origin == null) {
            return;
        }
        boolean reads =
                request.method().equals(HttpMethod.GET) || request.method().equals(HttpMethod.HEAD);
        if (sites.isListed(origin)) {
            browser.shareWith(context, origin);
        } else if ((!reads || isUpgrade(request)) && !sites.isOwn(origin, request.authority())) {
            throw forbidden("ORIGIN_NOT_ALLOWED", "This page's origin is not in bridle.allowed-origins.");
        }
    }

    private void admit(RoutingContext context) {
        Access access = context.get(ACCESS);
        if (access != Access.USER && access != Access.ADMIN) {
            return;
        }
        if (!(context.user() instanceof QuarkusHttpUser user)) {
            throw new UnauthorizedException();
        }
        SecurityIdentity identity = user.getSecurityIdentity();
        Caller caller = access == Access.ADMIN ? Callers.admin(identity) : Callers.of(identity);
        RequestRate.count(traffic, caller, context, pathOf(context));
        if (traffic.limitsConnections()) {
            holdConnection(context, caller);
        }
    }

    private void holdConnection(RoutingContext context, Caller caller) {
        HttpServerRequest request = context.request();
        boolean waits = request.method().equals(HttpMethod.POST)
                ? LONG_LIVED.matcher(pathOf(context)).matches()
                : Stream.of("wait=", "stream=").anyMatch(String.valueOf(request.query())::contains);
        if (!waits && !isUpgrade(request) && !ServerSentEvents.areAskedFor(request)) {
            return;
        }
        Runnable release = traffic.connect(caller);
        // The end handler does not cover an upgrade, or a stream whose reader is found gone by a failed write.
        context.request().connection().closeHandler(closed -> release.run());
        context.addEndHandler(ended -> {
            if (context.response().getStatusCode() != 101) {
                release.run();
            }
        });
    }

    private static String pathOf(RoutingContext context) {
        try {
            return context.normalizedPath();
        } catch (IllegalArgumentException e) {
            throw Rejected.badInput("The path has a malformed % escape.");
        }
    }

    private static boolean isUpgrade(HttpServerRequest request) {
        return request.headers().contains(HttpHeaders.UPGRADE)
                && request.headers().contains("Sec-WebSocket-Key");
    }

    private static boolean isPreflight(HttpServerRequest request) {
        return request.method().equals(HttpMethod.OPTIONS)
                && request.headers().contains(HttpHeaders.ACCESS_CONTROL_REQUEST_METHOD);
    }

    private static Rejected forbidden(String code, String message) {
        return new Rejected(Rejected.Kind.FORBIDDEN, code, message);
    }
}
