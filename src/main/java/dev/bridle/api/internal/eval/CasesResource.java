package dev.bridle.api.internal.eval;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.api.auth.Callers;
import dev.bridle.api.internal.request.StrictBody;
import dev.bridle.eval.cases.Category;
import dev.bridle.eval.cases.EvalCase;
import dev.bridle.eval.cases.SuiteFolder;
import dev.bridle.schema.Rejected;
import io.quarkus.security.identity.SecurityIdentity;
import io.smallrye.common.annotation.Blocking;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBodySchema;
import org.jspecify.annotations.Nullable;

/** The cases of the server's suites, for admins. */
@Path("/v1/evals/suites/{suite}/cases")
@Blocking
public final class CasesResource {
    public record ListedCase(String id, Category category, String task, String file, String yaml) {}

    public record Cases(List<ListedCase> cases) {}

    public record CaseEdit(@Nullable String yaml) {}

    private final SuiteFolder folder;
    private final SecurityIdentity identity;

    CasesResource(SuiteFolder folder, SecurityIdentity identity) {
        this.folder = folder;
        this.identity = identity;
    }

    @GET
    @Produces(MediaType.APPLICATION_JSON)
    @Operation(summary = "List a suite's cases")
    public Cases list(String suite) {
        Callers.admin(identity);
        List<ListedCase> cases = new ArrayList<>();
        folder.sources(suite).forEach((entry, yaml) -> {
            EvalCase each = entry.evalCase();
            cases.add(new ListedCase(
                    each.id(),
                    each.category(),
                    each.task(),
                    String.valueOf(entry.file().getFileName()),
                    yaml));
        });
        return new Cases(cases);
    }

    @PUT
    @Path("{id}")
    @Operation(summary = "Replace a case")
    @RequestBodySchema(CaseEdit.class)
    public void replace(String suite, String id, @Nullable JsonNode body) {
        Callers.admin(identity);
        String yaml = StrictBody.read(body, CaseEdit.class).yaml();
        if (yaml == null) {
            throw Rejected.badInput("'yaml' is missing");
        }
        folder.replace(suite, id, yaml);
    }

    @DELETE
    @Path("{id}")
    @Operation(summary = "Delete a case")
    public void delete(String suite, String id) {
        Callers.admin(identity);
        folder.delete(suite, id);
    }
}
