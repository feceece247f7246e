package dev.bridle.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.api.auth.Callers;
import dev.bridle.api.internal.request.ReportFormat;
import dev.bridle.api.internal.request.StrictBody;
import dev.bridle.eval.draft.CaseDraft;
import dev.bridle.eval.draft.CaseDrafts;
import dev.bridle.eval.draft.CaseRequest;
import dev.bridle.eval.replay.Recordings;
import dev.bridle.eval.report.DebugReport;
import dev.bridle.eval.report.Reports;
import dev.bridle.schema.Json;
import io.quarkus.security.identity.SecurityIdentity;
import io.smallrye.mutiny.Uni;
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
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBodySchema;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponseSchema;
import org.jspecify.annotations.Nullable;

/** What can be made of a run: a report, a recording and a regression case. */
@Path("/v1/runs")
public final class RunReportsResource {
    private final Reports reports;
    private final Recordings recordings;
    private final CaseDrafts drafts;
    private final SecurityIdentity identity;

    RunReportsResource(Reports reports, Recordings recordings, CaseDrafts drafts, SecurityIdentity identity) {
        this.reports = reports;
        this.recordings = recordings;
        this.drafts = drafts;
        this.identity = identity;
    }

    @GET
    @Path("{id}/report")
    @Produces({MediaType.APPLICATION_JSON, ReportFormat.MARKDOWN_TYPE})
    @Operation(summary = "Read a run's debug report")
    @APIResponseSchema(value = DebugReport.class, responseCode = "200")
    public Uni<Response> report(
            @PathParam("id") String id,
            @QueryParam("format") @Nullable String name,
            @HeaderParam(HttpHeaders.ACCEPT) @Nullable String accept) {
        ReportFormat format = ReportFormat.choose(name, accept, ReportFormat.JSON, ReportFormat.MARKDOWN);
        return reports.of(Callers.of(identity), id)
                .map(report -> format.answer(format == ReportFormat.MARKDOWN ? report.toMarkdown() : Json.write(report))
                        .build());
    }

    /** @deprecated It holds the whole answer in memory. The route streams it. */
    @Deprecated
    public Uni<Response> recording(String id) {
        return recordings
                .of(Callers.of(identity), id)
                .map(recording -> ReportFormat.JSON
                        .answer(Json.write(recording))
                        .header(
                                HttpHeaders.CONTENT_DISPOSITION,
                                "attachment; filename=\"" + recording.run().runId() + ".json\"")
                        .build());
    }

    @POST
    @Path("{id}/case")
    @Operation(summary = "Make an eval case of a run")
    @RequestBodySchema(CaseRequest.class)
    public Uni<CaseDraft> toCase(@PathParam("id") String id, @Nullable JsonNode body) {
        CaseRequest request = StrictBody.read(body, CaseRequest.class);
        return drafts.from(Callers.of(identity), id, request);
    }
}
