package dev.bridle.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.api.auth.Callers;
import dev.bridle.api.internal.request.ReportFormat;
import dev.bridle.api.internal.request.StrictBody;
import dev.bridle.eval.cases.SuiteFolder;
import dev.bridle.eval.internal.Comparisons;
import dev.bridle.eval.results.Comparison;
import dev.bridle.eval.results.EvalOptions;
import dev.bridle.eval.results.EvalRun;
import dev.bridle.eval.results.EvalStore;
import dev.bridle.eval.results.EvalSummary;
import dev.bridle.eval.results.JUnitXml;
import dev.bridle.eval.results.ResultsMarkdown;
import dev.bridle.eval.run.BackgroundEvals;
import dev.bridle.schema.Json;
import dev.bridle.schema.Rejected;
import io.quarkus.security.identity.SecurityIdentity;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBodySchema;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponseSchema;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jspecify.annotations.Nullable;

/** Suites and eval runs, for admins. */
@Path("/v1/evals")
public final class EvalsResource {
    public record Start(
            @Nullable String suite,
            @Nullable String model,
            @Nullable String agent,
            @Nullable Integer repeat) {}

    public record Started(String evalRunId) {}

    public record EvalRuns(List<EvalSummary> evalRuns) {}

    private final SuiteFolder folder;
    private final BackgroundEvals background;
    private final EvalStore store;
    private final Comparisons comparisons;
    private final SecurityIdentity identity;

    EvalsResource(
            SuiteFolder folder,
            BackgroundEvals background,
            EvalStore store,
            Comparisons comparisons,
            SecurityIdentity identity) {
        this.comparisons = comparisons;
        this.folder = folder;
        this.background = background;
        this.store = store;
        this.identity = identity;
    }

    @GET
    @Path("suites")
    @Operation(summary = "List the eval suites")
    public Uni<SuiteFolder.Listing> suites() {
        Callers.admin(identity);
        return Uni.createFrom().item(folder::list).runSubscriptionOn(Infrastructure.getDefaultWorkerPool());
    }

    @POST
    @ResponseStatus(202)
    @Operation(summary = "Start an eval run")
    @RequestBodySchema(Start.class)
    public Uni<Started> start(@Nullable JsonNode body) {
        String user = Callers.admin(identity).user();
        Start start = StrictBody.read(body, Start.class);
        if (start.suite() == null) {
            throw Rejected.badInput("'suite' is missing");
        }
        return background
                .start(start.suite(), new EvalOptions(start.model(), start.agent(), start.repeat()), user)
                .map(Started::new);
    }

    @GET
    @Operation(summary = "List eval runs")
    public Uni<EvalRuns> list(
            @QueryParam("suite") @Nullable String suite, @QueryParam("limit") @DefaultValue("50") int limit) {
        Callers.admin(identity);
        return store.list(suite == null || suite.isEmpty() ? null : suite, limit)
                .map(EvalRuns::new);
    }

    @GET
    @Path("{id}")
    @Produces({MediaType.APPLICATION_JSON, ReportFormat.MARKDOWN_TYPE, MediaType.APPLICATION_XML})
    @Operation(summary = "Read an eval run with its results")
    @APIResponseSchema(value = EvalRun.class, responseCode = "200")
    public Uni<Response> get(
            @PathParam("id") String id,
            @QueryParam("format") @Nullable String name,
            @HeaderParam(HttpHeaders.ACCEPT) @Nullable String accept) {
        Callers.admin(identity);
        ReportFormat format = ReportFormat.choose(name, accept, ReportFormat.values());
        return store.get(id)
                .map(run -> switch (format) {
                    case JSON -> Json.write(run);
                    case MARKDOWN -> ResultsMarkdown.of(run);
                    case JUNIT -> JUnitXml.of(run);
                })
                .map(body -> format.answer(body).build());
    }

    @GET
    @Path("{id}/compare/{base}")
    @Operation(summary = "Compare an eval run with an earlier one")
    public Uni<Comparison> compare(@PathParam("id") String id, @PathParam("base") String base) {
        Callers.admin(identity);
        return comparisons.of(base, id);
    }

    @POST
    @Path("{id}/cancel")
    @ResponseStatus(202)
    @Operation(summary = "Cancel an eval run")
    public Uni<Void> cancel(@PathParam("id") String id) {
        Callers.admin(identity);
        return store.end(id, EvalSummary.Status.CANCELLED);
    }

    @DELETE
    @Path("{id}")
    @Operation(summary = "Delete an eval run")
    public Uni<Void> delete(@PathParam("id") String id) {
        Callers.admin(identity);
        return store.delete(id);
    }
}
