package dev.bridle.tool.internal.web;

import dev.bridle.schema.Rejected;
import dev.bridle.tool.internal.ToolHttp;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Makes one GET request, to an address that the guard has seen: the name is not looked up a second time. It blocks. */
final class Downloader {
    static final int MAX_BYTES = 2 << 20;

    interface Resolver {
        InetAddress[] addressesOf(String host) throws UnknownHostException;
    }

    /** @param body longer than {@link #MAX_BYTES} if the rest was not read */
    record Reply(int status, String type, @Nullable String location, Buffer body) {}

    private final HttpClient client;
    private final AddressGuard guard;
    private final Resolver resolver;

    Downloader(Vertx vertx, AddressGuard guard, Resolver resolver) {
        this.client = vertx.createHttpClient(ToolHttp.clientOptions().setForceSni(true));
        this.guard = guard;
        this.resolver = resolver;
    }

    /** @param deadline by {@link System#nanoTime} */
    Reply get(WebAddress url, long deadline) throws IOException, InterruptedException, TimeoutException {
        IOException failure = null;
        for (InetAddress address : resolver.addressesOf(url.host())) {
            try {
                if (guard.permits(url, address)) {
                    return get(url, address, deadline);
                }
            } catch (ExecutionException e) {
                failure = new IOException(Objects.requireNonNull(e.getCause()).getMessage(), e);
            }
        }
        if (failure != null) {
            throw failure;
        }
        throw Rejected.badInput(
                url.authority() + " has a private address, and is not among bridle.web-fetch.private-hosts.");
    }

    private Reply get(WebAddress url, InetAddress address, long deadline)
            throws ExecutionException, InterruptedException, TimeoutException {
        Future<HttpClientRequest> opening = client.request(new RequestOptions()
                .setServer(SocketAddress.inetSocketAddress(new InetSocketAddress(address, url.port())))
                .setSsl(url.secure())
                .setHost(url.host())
                .setPort(url.port())
                .setURI(url.target())
                .putHeader("Host", url.authority())
                .putHeader("User-Agent", "bridle")
                .putHeader("Accept", "text/markdown, text/html, text/plain, */*;q=0.5")
                .putHeader("Accept-Encoding", "identity"));
        try {
            return opening.compose(request ->
                            request.exceptionHandler(closed -> {}).send().compose(Downloader::read))
                    .toCompletionStage()
                    .toCompletableFuture()
                    .get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } finally {
            opening.onSuccess(request -> request.connection().close());
        }
    }

    private static Future<Reply> read(HttpClientResponse response) {
        String type = Objects.toString(response.getHeader("Content-Type"), "");
        return ToolHttp.body(response, MAX_BYTES)
                .map(body -> new Reply(response.statusCode(), type, response.getHeader("Location"), body));
    }
}
