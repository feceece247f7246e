package dev.bridle.api.internal.eval;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.api.auth.Callers;
import dev.bridle.api.internal.request.StrictBody;
import dev.bridle.eval.internal.backtest.Backtest;
import dev.bridle.eval.internal.backtest.BacktestRequest;
import dev.bridle.eval.internal.backtest.Backtester;
import dev.bridle.schema.Rejected;
import io.quarkus.security.identity.SecurityIdentity;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.concurrent.atomic.AtomicBoolean;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBodySchema;
import org.jspecify.annotations.Nullable;

@Path("/v1/backtest")
@Produces(MediaType.APPLICATION_JSON)
@Singleton
public final class BacktestResource {
    private final AtomicBoolean busy = new AtomicBoolean();
    private final Backtester backtester;
    private final SecurityIdentity identity;

    BacktestResource(Backtester backtester, SecurityIdentity identity) {
        this.backtester = backtester;
        this.identity = identity;
    }

    @POST
    @Operation(summary = "Replay stored runs under today's settings")
    @RequestBodySchema(BacktestRequest.class)
    public Uni<Backtest> run(@Nullable JsonNode body) {
        Callers.admin(identity);
        Uni<Backtest> backtest = backtester.run(StrictBody.read(body, BacktestRequest.class));
        if (!busy.compareAndSet(false, true)) {
            throw new Rejected(
                    Rejected.Kind.OVER_LIMIT, "BACKTEST_RUNNING", "Another backtest is running; wait for it.");
        }
        return backtest.onTermination().invoke(() -> busy.set(false));
    }
}
