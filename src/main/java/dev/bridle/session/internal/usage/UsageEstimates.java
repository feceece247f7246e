package dev.bridle.session.internal.usage;

import dev.bridle.config.ModelSettings;
import dev.bridle.context.Tokens;
import dev.bridle.model.ModelAdapter;
import dev.bridle.model.ModelEvent;
import dev.bridle.model.ModelInterceptor;
import dev.bridle.model.ModelRequest;
import dev.bridle.model.chain.Prices;
import dev.bridle.schema.Json;
import dev.bridle.schema.TokenUsage;
import dev.bridle.session.Admission;
import io.quarkus.arc.All;
import jakarta.inject.Singleton;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Charges an estimate for the tokens that a provider spent and did not report: of a reply that was cancelled or broke
 * off, or from a server that sends no usage. What is reported is charged with the reply that holds it.
 */
@Singleton
public final class UsageEstimates {
    private final List<Admission> admissions;
    private final Prices prices;

    UsageEstimates(@All List<Admission> admissions, ModelSettings settings) {
        this.admissions = admissions;
        this.prices = new Prices(settings.prices());
    }

    public ModelAdapter charging(String user, ModelAdapter model) {
        if (admissions.stream().noneMatch(Admission::keepsBudget)) {
            return model;
        }
        ModelInterceptor interceptor = (request, next) -> {
            Tally tally = new Tally(user, request, next.name().split(",", 2)[0]);
            return next.stream(request).invoke(tally::add).onCancellation().invoke(tally::cancel);
        };
        return interceptor.around(model);
    }

    /** Follows one call, attempt by attempt. A cancel may come from any thread. */
    private final class Tally {
        private final String user;
        private final ModelRequest request;
        private String model;
        private long output;
        private boolean ended;

        Tally(String user, ModelRequest request, String model) {
            this.user = user;
            this.request = request;
            this.model = model;
        }

        synchronized void add(ModelEvent event) {
            if (event instanceof ModelEvent.Start start) {
                model = start.model();
            } else if (event instanceof ModelEvent.TextDelta delta) {
                output += Tokens.of(delta.text());
            } else if (event instanceof ModelEvent.ReasoningDelta delta) {
                output += Tokens.of(delta.text());
            } else if (event instanceof ModelEvent.ToolCallDelta delta) {
                output += Tokens.of(delta.partialInput());
            } else if (event instanceof ModelEvent.Retry && output > 0) {
                chargeBeyond(null);
            } else if (event instanceof ModelEvent.Terminal last) {
                // A failure before any output, such as a 429, is not billed.
                TokenUsage reported = last.reply().usage();
                if (last instanceof ModelEvent.Done ? TokenUsage.spent(reported) == 0 : output > 0) {
                    chargeBeyond(reported);
                }
                ended = true;
            }
        }

        synchronized void cancel() {
            chargeBeyond(null);
            ended = true;
        }

        /** A reply that broke off may have reported its input, and the output of its first moment. */
        private void chargeBeyond(@Nullable TokenUsage reported) {
            if (ended) {
                return;
            }
            long reportedOutput = reported == null || reported.outputTokens() == null ? 0 : reported.outputTokens();
            TokenUsage estimate =
                    TokenUsage.of(TokenUsage.spent(reported) > 0 ? 0 : input(), Math.max(0, output - reportedOutput));
            output = 0;
            admissions.forEach(admission -> admission.charge(user, estimate, prices.of(model, estimate)));
        }

        private long input() {
            return request.messages().stream().mapToLong(Tokens::of).sum() + Tokens.of(Json.write(request.tools()));
        }
    }
}
