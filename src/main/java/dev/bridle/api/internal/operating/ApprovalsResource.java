package dev.bridle.api.internal.operating;

import dev.bridle.api.auth.Callers;
import dev.bridle.api.internal.request.QueryNumbers;
import dev.bridle.session.internal.access.Approvals;
import io.quarkus.security.identity.SecurityIdentity;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestQuery;

@Path("/v1/approvals")
@Produces(MediaType.APPLICATION_JSON)
public final class ApprovalsResource {
    private final Approvals approvals;
    private final SecurityIdentity identity;

    ApprovalsResource(Approvals approvals, SecurityIdentity identity) {
        this.approvals = approvals;
        this.identity = identity;
    }

    @GET
    @Operation(summary = "List the asks that you may answer, oldest first")
    public Uni<Approvals.Inbox> list(@RestQuery @DefaultValue("100") String limit) {
        return approvals.of(Callers.of(identity), QueryNumbers.limit(limit));
    }
}
