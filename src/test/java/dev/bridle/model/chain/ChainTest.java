package dev.bridle.model.chain;

import static dev.bridle.model.Upstream.HELLO;
import static dev.bridle.model.Upstream.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import dev.bridle.model.ModelAdapter;
import dev.bridle.model.ModelErrorCode;
import dev.bridle.model.ModelEvent;
import dev.bridle.model.ModelInterceptor;
import dev.bridle.model.ModelRequest;
import dev.bridle.model.Models;
import dev.bridle.model.Upstream;
import dev.bridle.model.Vendor;
import dev.bridle.model.scripted.ScriptedModel;
import dev.bridle.model.scripted.Turn;
import dev.bridle.schema.Message;
import dev.bridle.schema.Reply;
import dev.bridle.telemetry.Metrics;
import dev.bridle.telemetry.Secrets;
import io.smallrye.mutiny.helpers.test.AssertSubscriber;
import io.vertx.core.http.HttpServerResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChainTest {
    private static final String ANSWER = Vendor.OPENAI_CHAT.stream();
    private static final String HALF = Vendor.OPENAI_CHAT.frame("{\"choices\":[{\"delta\":{\"content\":\"Half\"}}]}");

    @AutoClose
    private final Upstream primary = new Upstream().provider("one", Vendor.OPENAI_CHAT);

    @AutoClose
    private final Upstream backup = new Upstream().says(Vendor.ANTHROPIC.stream());

    @BeforeEach
    void chainBoth() {
        primary.provider("two", Vendor.ANTHROPIC, "base-url=" + backup.url());
        primary.settings.put("bridle.models.default", "one/m, two/m");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            429, slow down,            3, two/m
            503, busy,                 3, two/m
            408, slow,                 3, two/m
            400, no such option,       1, two/m
            401, who are you,          1, one/m
            400, prompt is too long,   1, one/m
            """)
    void eachFailureHasItsRemedy(int status, String message, int tries, String lastModel) {
        primary.refuses(status, message);

        List<ModelEvent> events = call();

        assertThat(primary.requests).hasSize(tries);
        assertThat(reply(events).model()).isEqualTo(lastModel);
        assertThat(retries(events)).hasSize(tries - 1 + backup.requests.size());
    }

    @Test
    void aBrokenConnectionIsRetriedAndItsTextIsVoid() {
        primary.then(response -> response.setChunked(true).write(HALF).onComplete(written -> response.reset()))
                .says(ANSWER);

        List<ModelEvent> events = call();

        assertThat(retries(events)).containsExactly("MODEL_OVERLOADED");
        assertThat(reply(events)).extracting(Reply::text, Reply::model).containsExactly(Vendor.TEXT, "one/m");
    }

    @Test
    void aStalledStreamIsClosedAndTheNextModelAnswers() {
        primary.stallsAfter(HALF)
                .settings
                .putAll(Map.of("bridle.timeouts.model-idle", "1500ms", "bridle.retry.max-retries", "0"));

        assertThat(retries(call())).containsExactly("MODEL_TIMEOUT");
        assertThat(primary.last().dropped()).succeedsWithin(PATIENCE);
        assertThat(backup.requests).hasSize(1);
    }

    @Test
    void aRetryWaitsAsLongAsItWasAskedTo() {
        primary.then(response -> response.setStatusCode(429)
                        .putHeader("retry-after", "0.3")
                        .end())
                .says(ANSWER);

        call();

        assertThat(Duration.ofNanos(
                        primary.last().nanos() - primary.requests.get(0).nanos()))
                .isGreaterThanOrEqualTo(Duration.ofMillis(300));
    }

    @Test
    void aModelThatAsksForTooLongAWaitIsPassedOver() {
        primary.then(response ->
                response.setStatusCode(429).putHeader("retry-after", "3600").end());

        assertThat(reply(call()).model()).isEqualTo("two/m");
        assertThat(primary.requests).hasSize(1);
    }

    @Test
    void waitsDoubleWithJitterUpToTheirLimit() {
        RetryPolicy policy = new RetryPolicy(9, Duration.ofSeconds(1), Duration.ofSeconds(10), 1, Duration.ZERO);

        assertThat(policy.waitAfter(2, null)).isBetween(Duration.ofSeconds(2), Duration.ofSeconds(4));
        assertThat(policy.waitAfter(8, null)).isBetween(Duration.ofSeconds(5), Duration.ofSeconds(10));
        assertThat(policy.waitAfter(9, null)).isNull();
    }

    @Test
    void aDeadModelIsSkippedButNotWhenItIsTheLast() {
        primary.refuses(503, "down")
                .settings
                .putAll(Map.of("bridle.breaker.failures", "3", "bridle.breaker.delay", "1h"));
        Models models = primary.models();
        Upstream.events(models.resolve(null), HELLO);

        assertThat(reply(Upstream.events(models.resolve(null), HELLO)).model()).isEqualTo("two/m");
        assertThat(primary.requests).hasSize(3);

        Upstream.events(models.resolve("one/m"), HELLO);
        assertThat(primary.requests).hasSize(6);
    }

    @Test
    void onlyFailuresInARowMakeAModelDead() {
        for (int round = 0; round < 3; round++) {
            primary.refuses(503, "down").says(ANSWER).says(ANSWER);
        }
        primary.settings.putAll(
                Map.of("bridle.breaker.failures", "2", "bridle.breaker.delay", "1h", "bridle.retry.max-retries", "0"));
        ModelAdapter chain = primary.models().resolve(null);

        for (int round = 0; round < 3; round++) {
            for (String answeredBy : List.of("two/m", "one/m", "one/m")) {
                assertThat(reply(Upstream.events(chain, HELLO)).model()).isEqualTo(answeredBy);
            }
        }
    }

    @Test
    void aSlowSuccessFromBeforeAModelDiedDoesNotReviveIt() {
        CompletableFuture<HttpServerResponse> slow = new CompletableFuture<>();
        primary.refuses(503, "down").then(slow::complete).refuses(503, "down");
        primary.settings.putAll(
                Map.of("bridle.breaker.failures", "2", "bridle.breaker.delay", "1h", "bridle.retry.max-retries", "0"));
        ModelAdapter chain = primary.models().resolve(null);
        Upstream.events(chain, HELLO);
        AssertSubscriber<ModelEvent> reader =
                chain.stream(HELLO).subscribe().withSubscriber(AssertSubscriber.create(100));
        assertThat(slow).succeedsWithin(PATIENCE);
        Upstream.events(chain, HELLO);

        slow.join().end(ANSWER);
        reader.awaitCompletion(PATIENCE);

        assertThat(reply(Upstream.events(chain, HELLO)).model()).isEqualTo("two/m");
        assertThat(primary.requests).hasSize(3);
    }

    @Test
    void aModelThatHasRecoveredIsUsedAgain() {
        primary.refuses(503, "down")
                .says(ANSWER)
                .settings
                .putAll(Map.of(
                        "bridle.breaker.failures",
                        "1",
                        "bridle.breaker.delay",
                        "100ms",
                        "bridle.retry.max-retries",
                        "0"));
        ModelAdapter chain = primary.models().resolve(null);

        assertThat(reply(Upstream.events(chain, HELLO)).model()).isEqualTo("two/m");
        await().atMost(PATIENCE)
                .until(() -> reply(Upstream.events(chain, HELLO)).model().equals("one/m"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void cancellingClosesTheRequestBeforeOrAfterItsHeaders(boolean answered) {
        primary.then(response -> {
            if (answered) {
                response.setChunked(true).write(HALF);
            }
        });
        AssertSubscriber<ModelEvent> reader =
                primary.models().resolve(null).stream(HELLO).subscribe().withSubscriber(AssertSubscriber.create(100));
        await().atMost(PATIENCE)
                .until(() -> !primary.requests.isEmpty() && reader.getItems().size() == (answered ? 2 : 0));

        reader.cancel();

        assertThat(primary.last().dropped()).succeedsWithin(PATIENCE);
        assertThat(backup.requests).isEmpty();
    }

    @Test
    void cancellingAtAnyEventStartsNoFurtherAttempt() {
        Turn failure = Turn.error(ModelErrorCode.MODEL_OVERLOADED, "busy", "Half");
        Chains chains = new Chains(
                new RetryPolicy(1, Duration.ofMillis(1), Duration.ofMillis(1), 100, Duration.ZERO),
                new Prices(Map.of()),
                Metrics.none(),
                new Secrets());
        Map<ScriptedModel, Long> startsSeen = new HashMap<>();
        // Each failed attempt gives a start, a delta and a retry; the last gives two of them before its end.
        for (int seen = 1; seen <= 11; seen++) {
            ScriptedModel model = ScriptedModel.of(failure, failure, failure, Turn.text("Whole"));
            List<ModelEvent> events = chains.of(List.of(model, model)).stream(HELLO)
                    .select()
                    .first(seen)
                    .collect()
                    .asList()
                    .await()
                    .atMost(PATIENCE);
            startsSeen.put(
                    model,
                    events.stream().filter(ModelEvent.Start.class::isInstance).count());
        }

        await().during(Duration.ofMillis(100))
                .untilAsserted(() -> startsSeen.forEach(
                        (model, starts) -> assertThat(model.requests()).hasSize(starts.intValue())));
    }

    @Test
    void aReplyCostsWhatTheModelThatGaveItCharges() {
        primary.refuses(400, "no")
                .says(ANSWER)
                .settings
                .putAll(Map.of(
                        "bridle.prices.a.model",
                        "two/m",
                        "bridle.prices.a.input",
                        "3",
                        "bridle.prices.a.output",
                        "15",
                        "bridle.prices.a.cached-input",
                        "0.3",
                        "bridle.prices.a.cache-write",
                        "4"));

        assertThat(reply(call()).cost()).isCloseTo((15 * 3 + 10 * 0.3 + 5 * 4 + 12 * 15) / 1e6, within(1e-12));
        assertThat(reply(call()).cost()).isNull();
    }

    @Test
    void interceptorsWrapTheWholeCallInOrder() {
        List<String> seen = new ArrayList<>();
        ModelInterceptor outer = (request, next) -> {
            seen.add("outer");
            return next.stream(ModelRequest.of(List.of(Message.user("Changed")), List.of()));
        };
        ModelInterceptor inner = (request, next) -> {
            seen.add("inner: " + request.messages().get(0).text());
            return next.stream(request);
        };
        ScriptedModel model =
                ScriptedModel.of(Turn.error(ModelErrorCode.MODEL_OVERLOADED, "busy", ""), Turn.text("Whole"));
        RetryPolicy policy = new RetryPolicy(1, Duration.ZERO, Duration.ZERO, 100, Duration.ZERO);
        Chains chains = new Chains(policy, new Prices(Map.of()), Metrics.none(), new Secrets(), List.of(outer, inner));

        assertThat(reply(Upstream.events(chains.of(List.of(model)), HELLO)).text())
                .isEqualTo("Whole");
        assertThat(seen).containsExactly("outer", "inner: Changed");
    }

    @Test
    void aKeyThatTheProviderQuotesIsMasked() {
        primary.refuses(401, "Wrong key " + Upstream.KEY);

        assertThat(reply(call()).error().message()).isEqualTo("HTTP 401 Wrong key key[masked]");
    }

    private List<ModelEvent> call() {
        return Upstream.events(primary.models().resolve(null), HELLO);
    }

    private static Reply reply(List<ModelEvent> events) {
        return ((ModelEvent.Terminal) events.get(events.size() - 1)).reply();
    }

    private static List<String> retries(List<ModelEvent> events) {
        return events.stream()
                .filter(ModelEvent.Retry.class::isInstance)
                .map(event -> ((ModelEvent.Retry) event).error().code())
                .toList();
    }
}
