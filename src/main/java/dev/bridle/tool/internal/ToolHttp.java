package dev.bridle.tool.internal;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.tracing.TracingPolicy;

/** What the tools that make HTTP requests have in common. */
public final class ToolHttp {
    private ToolHttp() {}

    /**
     * No connection is used twice, since a call that met one as the server closed it could not be sent again. No
     * compression is asked for, so a small reply cannot unpack to a large one.
     */
    public static HttpClientOptions clientOptions() {
        return new HttpClientOptions()
                .setKeepAlive(false)
                .setConnectTimeout(10_000)
                .setMaxHeaderSize(64 << 10)
                .setTracingPolicy(TracingPolicy.IGNORE);
    }

    /** The body, which is longer than {@code maxBytes} if the rest was not read. */
    public static Future<Buffer> body(HttpClientResponse response, int maxBytes) {
        Promise<Buffer> read = Promise.promise();
        Buffer body = Buffer.buffer();
        response.exceptionHandler(read::tryFail)
                .endHandler(end -> read.tryComplete(body))
                .handler(chunk -> {
                    if (body.length() <= maxBytes && body.appendBuffer(chunk).length() > maxBytes) {
                        read.tryComplete(body);
                    }
                });
        return read.future();
    }
}
