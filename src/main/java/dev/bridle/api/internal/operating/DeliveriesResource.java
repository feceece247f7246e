package dev.bridle.api.internal.operating;

import dev.bridle.api.auth.Callers;
import dev.bridle.api.internal.request.QueryNumbers;
import dev.bridle.session.internal.webhook.Courier;
import dev.bridle.session.internal.webhook.Deliveries;
import io.quarkus.security.identity.SecurityIdentity;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/v1/webhooks/deliveries")
@Produces(MediaType.APPLICATION_JSON)
public final class DeliveriesResource {
    public record DeliveryList(List<Deliveries.Delivery> deliveries) {}

    public record Retried(int retried) {}

    private final Deliveries deliveries;
    private final Courier courier;
    private final SecurityIdentity identity;

    DeliveriesResource(Deliveries deliveries, Courier courier, SecurityIdentity identity) {
        this.deliveries = deliveries;
        this.courier = courier;
        this.identity = identity;
    }

    @GET
    @Operation(summary = "List the deliveries that their receivers have not taken")
    public Uni<DeliveryList> list(@RestQuery @Nullable String state, @RestQuery @DefaultValue("100") String limit) {
        Callers.admin(identity);
        return deliveries.list(state, QueryNumbers.limit(limit)).map(DeliveryList::new);
    }

    @POST
    @Path("retry")
    @ResponseStatus(202)
    @Operation(summary = "Send every failed or pending delivery now")
    public Uni<Retried> retryAll() {
        return makeDue(null);
    }

    @POST
    @Path("{id}/retry")
    @ResponseStatus(202)
    @Operation(summary = "Send a failed or pending delivery now")
    public Uni<Retried> retry(String id) {
        return makeDue(id);
    }

    private Uni<Retried> makeDue(@Nullable String id) {
        Callers.admin(identity);
        return deliveries.retry(id).invoke(courier::wake).map(Retried::new);
    }
}
