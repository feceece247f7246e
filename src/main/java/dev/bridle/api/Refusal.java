package dev.bridle.api;

import dev.bridle.agent.Command;
import dev.bridle.api.internal.request.Upload;
import dev.bridle.schema.Failure;
import dev.bridle.schema.Rejected;
import io.quarkus.security.AuthenticationCompletionException;
import io.quarkus.security.AuthenticationFailedException;
import io.quarkus.security.UnauthorizedException;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.WebApplicationException;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** How a request that is not carried out is answered: a status, and a code and message for the body. */
public record Refusal(int status, Failure failure) {
    private static final Logger LOG = Logger.getLogger(Refusal.class);

    /** A failure that is nobody's mistake but Bridle's is logged, and its detail stays in the log. */
    public static Refusal of(Throwable problem) {
        if (problem instanceof Rejected rejected) {
            return new Refusal(statusOf(rejected.kind()), rejected.failure());
        }
        if (problem instanceof UnauthorizedException
                || problem instanceof AuthenticationFailedException
                || problem instanceof AuthenticationCompletionException) {
            return of(401);
        }
        // Jakarta REST calls a parameter that it cannot convert "not found".
        if (problem instanceof NotFoundException && problem.getCause() instanceof IllegalArgumentException cause) {
            return of(Rejected.badInput("A parameter has the wrong form. " + cause.getMessage()));
        }
        if (problem instanceof WebApplicationException web) {
            return web.getCause() instanceof Rejected cause
                    ? of(cause)
                    : of(web.getResponse().getStatus());
        }
        LOG.error("A request failed", problem);
        return of(500);
    }

    public static Refusal of(int status) {
        return new Refusal(
                status,
                switch (status) {
                    case 401 ->
                        new Failure("UNAUTHENTICATED", "Sign in, or send a valid token as 'Authorization: Bearer'.");
                    case 403 -> new Failure("FORBIDDEN", "You may not do this.");
                    case 404 -> new Failure("NOT_FOUND", "There is no such route. /q/openapi lists them.");
                    case 405 -> new Failure("METHOD_NOT_ALLOWED", "This route does not take that method.");
                    case 406 -> new Failure("NOT_ACCEPTABLE", "This route gives none of the types in 'Accept'.");
                    case 413 -> Upload.tooLarge(Command.MAX_BYTES).failure();
                    case 415 -> new Failure("UNSUPPORTED_MEDIA_TYPE", "Send 'Content-Type: application/json'.");
                    default ->
                        status < 500
                                ? new Failure("BAD_INPUT", "The request is malformed.")
                                : new Failure("INTERNAL", "Bridle failed. The server's log has the cause.");
                });
    }

    /** The seconds after which a request that the server could not take may fare better. */
    @Nullable
    String retryAfter() {
        return status == 503 ? "2" : null;
    }

    private static int statusOf(Rejected.Kind kind) {
        return switch (kind) {
            case BAD_INPUT -> 400;
            case FORBIDDEN -> 403;
            case NOT_FOUND -> 404;
            case CONFLICT -> 409;
            case TOO_LARGE -> 413;
            case OVER_LIMIT -> 429;
            case UNAVAILABLE -> 503;
        };
    }
}
