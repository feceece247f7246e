package dev.bridle.api.internal.openai;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.bridle.api.Refusal;
import dev.bridle.schema.Failure;
import dev.bridle.schema.Json;
import dev.bridle.schema.Rejected;
import dev.bridle.store.Database;
import dev.bridle.tool.Excerpt;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Bridle's refusals and failures in OpenAI's shape. */
public final class OpenAiErrors {
    private static final Pattern ROUTES = Pattern.compile("/v1/(responses|chat|models)(/.*)?");

    /** A message about one parameter begins with its name. */
    private static final Pattern PARAMETER = Pattern.compile("'([\\w.\\[\\]]+)'|([a-z][\\w.\\[\\]]*): ");

    private static final Map<String, String> CODES = Map.of(
            "UNAUTHENTICATED", "invalid_api_key",
            "RATE_LIMITED", "rate_limit_exceeded",
            "MODEL_RATE_LIMITED", "rate_limit_exceeded",
            "DAILY_LIMIT", "insufficient_quota",
            "MODEL_CONTEXT_OVERFLOW", "context_length_exceeded");

    public record OpenAiError(OpenAiErrorDetail error) {}

    /** {@code param} is a name or JSON's null, since clients expect the key. */
    public record OpenAiErrorDetail(String message, String type, JsonNode param, String code) {}

    private OpenAiErrors() {}

    public static boolean areFor(@Nullable String path) {
        return path != null && ROUTES.matcher(path).matches();
    }

    public static JsonNode body(Refusal refusal) {
        return Json.tree(new OpenAiError(error(refusal)));
    }

    static OpenAiErrorDetail error(Refusal refusal) {
        Failure failure = refusal.failure();
        Matcher named = PARAMETER.matcher(failure.message());
        String param = refusal.status() < 500 && named.lookingAt() ? named.group(named.group(1) == null ? 2 : 1) : null;
        String type =
                switch (refusal.status()) {
                    case 401 -> "authentication_error";
                    case 403 -> "permission_error";
                    case 429 -> "rate_limit_error";
                    default -> refusal.status() < 500 ? "invalid_request_error" : "server_error";
                };
        String code = CODES.getOrDefault(failure.code(), failure.code().toLowerCase(Locale.ROOT));
        return new OpenAiErrorDetail(
                failure.message(), type, param == null ? NullNode.getInstance() : TextNode.valueOf(param), code);
    }

    /** A wrong key for a provider is the server's fault, and no 401 of the client's. */
    static Refusal ofRun(Failure failure) {
        int status =
                switch (failure.code()) {
                    case "BAD_INPUT", "MODEL_BAD_REQUEST", "MODEL_CONTEXT_OVERFLOW" -> 400;
                    case "MODEL_RATE_LIMITED", "DAILY_LIMIT" -> 429;
                    case "MODEL_AUTH_FAILED", "MODEL_BAD_RESPONSE" -> 502;
                    case "MODEL_OVERLOADED", Database.UNAVAILABLE -> 503;
                    case "MODEL_TIMEOUT" -> 504;
                    default -> 500;
                };
        return new Refusal(status, failure);
    }

    /** Whether the same request may fare better in a moment. */
    static boolean isRetryable(Refusal refusal) {
        return refusal.status() >= 429
                && refusal.status() != 500
                && !Set.of("MODEL_AUTH_FAILED", "DAILY_LIMIT")
                        .contains(refusal.failure().code());
    }

    static Rejected bad(String param, String problem) {
        return Rejected.badInput("'" + param + "' " + problem);
    }

    static Rejected unsupported(String param, String advice) {
        return new Rejected(
                Rejected.Kind.BAD_INPUT,
                "UNSUPPORTED_PARAMETER",
                ("'" + param + "' is not supported. " + advice).strip());
    }

    static Rejected noSuchModel(String name, List<String> agents) {
        return new Rejected(
                Rejected.Kind.NOT_FOUND,
                "MODEL_NOT_FOUND",
                "'model' names an agent, and there is none called '" + Excerpt.head(name, 100) + "'. You may use: "
                        + String.join(", ", agents) + ".");
    }
}
