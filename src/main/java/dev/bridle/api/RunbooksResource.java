package dev.bridle.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.api.auth.Callers;
import dev.bridle.api.internal.request.StrictBody;
import dev.bridle.eval.runbook.Diagnoses;
import dev.bridle.eval.runbook.Diagnosis;
import dev.bridle.eval.runbook.Incident;
import dev.bridle.eval.runbook.Runbook;
import dev.bridle.eval.runbook.Runbooks;
import io.quarkus.security.identity.SecurityIdentity;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBodySchema;
import org.jspecify.annotations.Nullable;

/** Runbooks, and what they find in a run. */
@Path("/v1/runbooks")
@Produces(MediaType.APPLICATION_JSON)
public class RunbooksResource {
    public record Listing(List<Runbook> runbooks) {}

    private final Runbooks runbooks;
    private final Diagnoses diagnoses;
    private final SecurityIdentity identity;

    RunbooksResource(Runbooks runbooks, Diagnoses diagnoses, SecurityIdentity identity) {
        this.runbooks = runbooks;
        this.diagnoses = diagnoses;
        this.identity = identity;
    }

    @GET
    @Operation(summary = "List the runbooks")
    public Uni<Listing> list() {
        return Uni.createFrom().item(new Listing(runbooks.all()));
    }

    @GET
    @Path("{id}")
    @Operation(summary = "Read a runbook")
    public Uni<Runbook> get(String id) {
        return Uni.createFrom().item(runbooks.get(id));
    }

    @POST
    @Path("{id}/apply")
    @Operation(summary = "Apply a runbook to a run or a failed case")
    @RequestBodySchema(Incident.class)
    public Uni<Diagnosis> apply(String id, @Nullable JsonNode body) {
        Incident incident = StrictBody.read(body, Incident.class);
        return diagnoses.apply(Callers.of(identity), runbooks.get(id), incident);
    }

    @POST
    @Path("{id}/apply")
    @Produces("text/markdown;charset=UTF-8;qs=0.5")
    @RequestBodySchema(Incident.class)
    public Uni<String> applyAsMarkdown(String id, @Nullable JsonNode body) {
        return apply(id, body).map(Diagnosis::toMarkdown);
    }
}
