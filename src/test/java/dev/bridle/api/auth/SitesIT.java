package dev.bridle.api.auth;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bridle.testing.ApiClient;
import dev.bridle.testing.BridleProcess;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The Origin and Host guards of a server without authentication. */
class SitesIT {
    private static final BridleProcess BRIDLE = new BridleProcess();

    private final ApiClient client = BRIDLE.client();

    @BeforeAll
    static void start() {
        BRIDLE.env("BRIDLE_ALLOWED_HOSTS", "desk.example").start();
    }

    @AfterAll
    static void stop() {
        BRIDLE.close();
    }

    @Test
    void anotherSitesPageCannotWriteConnectOrRead() {
        String id = client.withHeader("Origin", BRIDLE.url())
                .post("/v1/sessions", Map.of())
                .expect(201)
                .path("id")
                .asText();
        for (String origin : List.of("https://other.example", "null", "http://localhost:1")) {
            ApiClient page = client.withHeader("Origin", origin);

            assertThat(page.post("/v1/sessions", Map.of())
                            .expect(403)
                            .path("code")
                            .asText())
                    .isEqualTo("ORIGIN_NOT_ALLOWED");
            page.send("DELETE", "/v1/sessions/" + id, null).expect(403);
            assertThat(Upgrades.status(page, id)).isEqualTo(403);
            assertThat(page.get("/v1/sessions").headers().firstValue("Access-Control-Allow-Origin"))
                    .isEmpty();
        }
    }

    @Test
    void onlyLoopbackAndListedNamesAreAnswered() {
        for (String host : List.of("localhost:" + BRIDLE.port(), "[::1]:8080", "Desk.Example")) {
            client.withHeader("Host", host).get("/v1/info").expect(200);
        }
        for (String host : List.of("other.example", "localhost.other.example", "127.0.0.1.other.example")) {
            for (String route : List.of("/", "/v1/sessions", "/q/metrics")) {
                assertThat(client.withHeader("Host", host)
                                .get(route)
                                .expect(403)
                                .path("code")
                                .asText())
                        .isEqualTo("HOST_NOT_ALLOWED");
            }
        }
    }

    @Test
    void thePageHasItsContentSecurityPolicy() {
        assertThat(client.withHeader("Accept", "text/html")
                        .get("/")
                        .headers()
                        .firstValue("Content-Security-Policy")
                        .orElseThrow())
                .contains("default-src 'none'", "frame-ancestors 'none'")
                .doesNotContain("unsafe");
    }
}
