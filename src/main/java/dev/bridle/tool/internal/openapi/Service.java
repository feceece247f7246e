package dev.bridle.tool.internal.openapi;

import dev.bridle.config.internal.ApiSettings;
import dev.bridle.config.internal.HttpSettings;
import dev.bridle.schema.Rejected;
import dev.bridle.telemetry.Secrets;
import dev.bridle.tool.ToolContext;
import dev.bridle.tool.ToolResult;
import dev.bridle.tool.internal.ToolHttp;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.UniEmitter;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sends each request to one service, once. It follows no redirect, since the headers hold keys. */
final class Service {
    /** What frames or authenticates a request, or changes its method. */
    private static final Pattern NOT_THE_MODELS = Pattern.compile(
            "(?i)accept(-encoding)?|(proxy-)?authorization|cookie|host"
                    + "|content-(type|length)|transfer-encoding|connection|upgrade|expect|x-(http-)?method(-override)?");

    private final String name;
    private final URI base;
    private final Map<String, String> headers;
    private final HttpClient client;
    private final Secrets secrets;

    Service(String name, ApiSettings.Api settings, HttpClient client, Secrets secrets) {
        String setting = "bridle.apis." + name;
        this.name = name;
        this.client = client;
        this.secrets = secrets;
        base = URI.create(HttpSettings.url(setting + ".base-url", settings.baseUrl(), List.of("http", "https"))
                .toASCIIString());
        if (base.getUserInfo() != null) {
            throw Rejected.badSetting(
                    setting + ".base-url", "must hold no user or password: use headers.Authorization");
        }
        headers = HttpSettings.headers(setting + ".headers", settings.headers(), secrets::add);
        headers.keySet().stream().filter(CallerHeaders::includes).findFirst().ifPresent(header -> {
            throw Rejected.badSetting(setting + ".headers." + header, "is set by Bridle for each call");
        });
    }

    String name() {
        return name;
    }

    /** Whether this parameter is given by Bridle or the settings, and so kept from the model. */
    boolean sets(String in, String parameter) {
        if (in.equals("query")) {
            return ("&" + Objects.toString(base.getQuery(), "")).contains("&" + parameter + "=");
        }
        String header = parameter.replace('_', '-');
        return in.equals("header")
                && (CallerHeaders.includes(header)
                        || NOT_THE_MODELS.matcher(header).matches()
                        || headers.containsKey(header)
                        || headers.containsKey(parameter));
    }

    /** Cancelling hangs up. */
    Uni<ToolResult> send(Operation.Request request, ToolContext context) {
        RequestOptions options = options(request, context);
        return Uni.createFrom()
                .emitter(result -> client.request(options)
                        .onFailure(
                                cause -> result.complete(failure("could not be reached, so nothing was sent", cause)))
                        .onSuccess(open -> exchange(open, request, result)));
    }

    private RequestOptions options(Operation.Request request, ToolContext context) {
        String query = Stream.concat(Stream.ofNullable(base.getRawQuery()), request.query().stream())
                .collect(Collectors.joining("&"));
        RequestOptions options = HttpSettings.requestTo(base)
                .setMethod(HttpMethod.valueOf(request.method()))
                .setURI(base.getRawPath().replaceFirst("/+$", "")
                        + request.path()
                        + (query.isEmpty() ? "" : "?" + query))
                .putHeader("Accept", "application/json, */*;q=0.5");
        if (request.content() != null) {
            options.putHeader("Content-Type", request.content().type());
        }
        List.of(request.headers(), headers, CallerHeaders.of(context))
                .forEach(some -> some.forEach(options::putHeader));
        return options;
    }

    private void exchange(HttpClientRequest open, Operation.Request request, UniEmitter<? super ToolResult> result) {
        String lost = "gave no whole answer"
                + (Operation.onlyReads(request.method()) ? "" : ", so the call's effect is unknown");
        Handler<Throwable> fail = cause -> result.complete(failure(lost, cause));
        AtomicBoolean ended = new AtomicBoolean();
        result.onTermination(() -> {
            ended.set(true);
            open.connection().close();
        });
        open.exceptionHandler(fail)
                .response()
                .onFailure(fail)
                .onSuccess(response -> ToolHttp.body(response, Replies.MAX_BYTES)
                        .onFailure(fail)
                        .onSuccess(body -> result.complete(Replies.resultOf(response, body, secrets))));
        // A call that was cancelled while it connected is not sent.
        if (ended.get()) {
            return;
        }
        if (request.content() != null) {
            open.end(request.content().text());
        } else if (Operation.onlyReads(request.method())) {
            open.end();
        } else {
            open.end("");
        }
    }

    private ToolResult failure(String what, Throwable cause) {
        return ToolResult.error(
                "The service %s %s: %s".formatted(name, what, Objects.toString(cause.getMessage(), cause.toString())));
    }
}
