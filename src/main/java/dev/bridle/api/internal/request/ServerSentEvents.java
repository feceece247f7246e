package dev.bridle.api.internal.request;

import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import jakarta.ws.rs.core.MediaType;
import java.time.Duration;
import java.util.Locale;

/** What the routes that stream server-sent events have in common. */
public final class ServerSentEvents {
    /** Proxies and Node's fetch give up on a silent response, and only a write finds a client that is gone. */
    public static final Duration KEEP_ALIVE = Duration.ofSeconds(15);

    public static final String EMPTY_COMMENT = ":\n\n";

    private ServerSentEvents() {}

    public static boolean areAskedFor(HttpServerRequest request) {
        return String.valueOf(request.getHeader("Accept"))
                .toLowerCase(Locale.ROOT)
                .contains(MediaType.SERVER_SENT_EVENTS);
    }

    /** The second header keeps nginx from holding events back. */
    public static void putHeaders(HttpServerResponse response) {
        response.putHeader("Content-Type", MediaType.SERVER_SENT_EVENTS).putHeader("X-Accel-Buffering", "no");
    }
}
