package dev.bridle.model.wire;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.model.Capabilities;
import io.vertx.core.net.ProxyOptions;
import java.net.URI;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A provider's checked settings.
 *
 * @param headers sent with each request, the key's among them
 * @param extraBody merged into each request; a null removes a field
 */
public record Endpoint(
        String name,
        URI baseUrl,
        Map<String, String> headers,
        ObjectNode extraBody,
        @Nullable ProxyOptions proxy,
        Capabilities capabilities,
        boolean thinkTags,
        @Nullable Integer maxOutputTokens,
        @Nullable String reasoningEffort) {

    /** Vendors that share a dialect differ in what they accept, and are told apart by their domain. */
    public boolean isAt(String domain) {
        return ("." + baseUrl.getHost().toLowerCase(Locale.ROOT)).endsWith("." + domain);
    }

    /** The base URL's path, then {@code path}, then the queries of both. */
    String requestUri(String path) {
        String uri = baseUrl.getRawPath().replaceFirst("/+$", "") + path;
        return baseUrl.getRawQuery() == null ? uri : uri + (path.contains("?") ? "&" : "?") + baseUrl.getRawQuery();
    }

    /** Leaves out the headers, which hold the key. */
    @Override
    public String toString() {
        return name;
    }
}
