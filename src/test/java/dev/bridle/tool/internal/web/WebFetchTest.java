package dev.bridle.tool.internal.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bridle.tool.Decision;
import dev.bridle.tool.Ruling;
import dev.bridle.tool.TestTools;
import dev.bridle.tool.ToolResult;
import dev.bridle.tool.Toolbox;
import io.smallrye.common.net.Inet;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every name resolves to loopback without being looked up, and no other address is more than a value. */
class WebFetchTest {
    private static final String HTML = """
            <title>Guide</title><style>p{}</style><nav>menu</nav><h2>Café</h2><p>See  <a href=/more>more</a>.<script>x()</script>
            <ul><li><p>one<li>two</ul><pre>a
              b</pre><table><tr><td>k<td>v</table>""";

    private static final List<String> REQUESTS = new CopyOnWriteArrayList<>();
    private static final CompletableFuture<Void> HUNG_UP = new CompletableFuture<>();
    private static Vertx vertx;
    private static int port;

    @TempDir
    Path root;

    @BeforeAll
    static void serve() {
        vertx = Vertx.vertx();
        port = vertx.createHttpServer()
                .requestHandler(WebFetchTest::answer)
                .listen(0, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .actualPort();
    }

    @AfterAll
    static void close() {
        vertx.close();
    }

    private static void answer(HttpServerRequest request) {
        REQUESTS.add(request.getHeader("Host").replace(":" + port, "") + request.path());
        HttpServerResponse response = request.response();
        switch (request.path()) {
            case "/page" ->
                response.putHeader("Content-Type", "text/html; charset=ISO-8859-1")
                        .end(Buffer.buffer(HTML, "ISO-8859-1"));
            case "/go" ->
                response.setStatusCode(302)
                        .putHeader("Location", request.query())
                        .end();
            case "/loop" ->
                response.setStatusCode(302).putHeader("Location", "loop").end();
            case "/huge" -> response.end("x".repeat(3 << 20));
            case "/image" -> response.putHeader("Content-Type", "image/png").end("PNG");
            case "/stalls" -> response.setChunked(true).write("a");
            case "/unended" ->
                response.closeHandler(HUNG_UP::complete).setChunked(true).write("x".repeat(3 << 20));
            default -> response.setStatusCode(404).end("gone");
        }
    }

    @Test
    void givesAPageAsTextFromTheAddressThatWasChecked() {
        assertThat(fetch("/go?/page", 0)).isEqualTo(ToolResult.of("""
                Guide
                ## Café
                See [more](http://docs.test:%d/more).
                - one
                - two
                ```
                a
                  b
                ```
                | k | v""".formatted(port)));
        assertThat(REQUESTS).contains("docs.test/page");
    }

    @Test
    void aRedirectMeetsTheGuardAndTheRulesAgain() {
        assertThat(fetch("/go?http://unlisted.test:" + port + "/page", 0).content())
                .contains("has a private address");
        assertThat(fetch("/go?http://127.0.0.1:" + port + "/page", 0).content()).contains("has a private address");
        assertThat(fetch("/go?/secret", 0).content()).contains("the rules must decide");
        assertThat(fetch("/go?file:///nothing", 0).content()).contains("must begin with http");
        assertThat(REQUESTS).allMatch(request -> request.startsWith("docs.test/") && !request.endsWith("secret"));
    }

    @Test
    void everyLimitAndFailureIsNamed() {
        assertThat(fetch("/huge", 0).content()).endsWith("x\n[There is more: use offset 40000.]");
        assertThat(fetch("/huge", 2 << 20).content()).contains("first 2 MB");
        assertThat(fetch("/loop", 0).content()).contains("more than 5 times");
        assertThat(fetch("/image", 0).content()).contains("is not text");
        assertThat(fetch("/missing", 0)).isEqualTo(ToolResult.error("HTTP 404\ngone"));
        assertThat(fetch("/stalls", 0, Duration.ofMillis(200)).content())
                .contains("no whole answer within 0.2 seconds");
    }

    @Test
    void hangsUpOnAReplyThatItDoesNotReadToItsEnd() {
        assertThat(fetch("/unended", 2 << 20).content()).contains("first 2 MB");
        assertThat(HUNG_UP).succeedsWithin(Duration.ofSeconds(30));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            https://docs.example.com/a           | ALLOW
            https://DOCS.example.com./a          | ALLOW
            https://docs.example.com:8443/a      | ASK
            https://other.test/a.example.com     | ASK
            https://docs.example.com@other.test/ | ASK
            https://code.test/team/a             | ALLOW
            http://code.test/team/a              | ASK
            https://code.test/team/%2e%2e/b      | ASK
            https://code.test//team/%61dmin?x    | DENY
            http://bad.example.com:81            | DENY
            """)
    void rulesGoByHostOrByUrl(String url, Decision expected) {
        TestTools tools = TestTools.in(
                root,
                Map.of(
                        "bridle.permissions.allow", "web_fetch(*.example.com),web_fetch(https://code.test/team/*)",
                        "bridle.permissions.deny",
                                "web_fetch(domain:bad.example.com),web_fetch(code.test/team/admin)"));

        Ruling ruling = box(tools, Duration.ZERO)
                .decide(TestTools.call("web_fetch", "url", url), List.of())
                .await()
                .indefinitely();

        assertThat(ruling.decision()).isEqualTo(expected);
        assertThat(ruling.grants()).doesNotContain("web_fetch");
    }

    @Test
    void onlyPublicOrListedAddressesPass() {
        AddressGuard guard = new AddressGuard(List.of(" 10.1.0.0/16", "192.168.0.7", "Wiki.test:8080"));
        Predicate<String> passes =
                address -> guard.permits(WebAddress.of("http://wiki.test"), Inet.parseInetAddress(address));

        assertThat(List.of("11.0.0.1", "172.32.0.1", "2a00::1", "10.1.2.3", "192.168.0.7"))
                .allMatch(passes);
        assertThat(
                        ("0.0.0.0 127.8.0.1 10.2.0.1 172.31.0.1 192.168.0.8 169.254.0.9 100.64.0.1 224.0.0.1 255.255.255.255 :: ::1"
                                        + " fe80::1 fd00::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: 2001::1")
                                .split(" "))
                .noneMatch(passes);
        assertThat(guard.permits(WebAddress.of("http://wiki.test:8080"), InetAddress.getLoopbackAddress()))
                .isTrue();
        assertThatThrownBy(() -> new AddressGuard(List.of("http://wiki.test"))).hasMessageContaining("private-hosts");
    }

    private ToolResult fetch(String path, int offset) {
        return fetch(path, offset, Duration.ofSeconds(30));
    }

    private ToolResult fetch(String path, int offset, Duration timeout) {
        TestTools tools = TestTools.in(
                root, Map.of("bridle.permissions.allow", "web_fetch", "bridle.permissions.ask", "web_fetch(*/secret)"));
        return box(tools, timeout)
                .run(
                        TestTools.call("web_fetch", "url", "http://docs.test:" + port + path, "offset", offset),
                        tools.context(text -> {}))
                .await()
                .indefinitely();
    }

    private static Toolbox box(TestTools tools, Duration timeout) {
        Downloader downloader = new Downloader(vertx, new AddressGuard(List.of("docs.test")), host ->
                new InetAddress[] {InetAddress.getLoopbackAddress()});
        return tools.toolbox(new WebFetchTool(downloader, tools.policy(), tools.secrets(), timeout));
    }
}
