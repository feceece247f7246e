package dev.bridle.context.notes;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.context.notes.Notes.Found;
import dev.bridle.schema.Document;
import dev.bridle.schema.Parameters;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.ToolSpec;
import dev.bridle.telemetry.Secrets;
import dev.bridle.telemetry.Spans;
import dev.bridle.tool.Tool;
import dev.bridle.tool.ToolContext;
import dev.bridle.tool.ToolResult;
import dev.bridle.tool.ToolResult.Passage;
import io.opentelemetry.api.trace.Span;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.stream.Collectors;

/** {@code search_notes}: the best passages for a query, each with its file, under a {@code retrieval} span. */
@Singleton
public final class SearchNotesTool implements Tool {
    public static final String NAME = "search_notes";

    private static final int MAX_QUERY_CHARS = 2_000;
    private static final int SKIPPED_SHOWN = 5;

    private final ToolSpec spec = ToolSpec.of(
            NAME,
            "Searches the user's notes by keywords and gives the best passages. Name the file of each passage that"
                    + " your answer uses.",
            Parameters.create()
                    .required(
                            "query",
                            Parameters.string("Words that a passage would hold, in the language of the notes")));
    private final Notes notes;
    private final Secrets secrets;

    SearchNotesTool(Notes notes, Secrets secrets) {
        this.notes = notes;
        this.secrets = secrets;
    }

    /** What the model reads of a search. */
    public static String describe(Found found) {
        String text = found.passages().isEmpty()
                ? "No passage was found."
                : found.passages().stream().map(SearchNotesTool::describe).collect(Collectors.joining("\n\n"));
        List<String> skipped = found.skipped();
        return skipped.isEmpty()
                ? text
                : "%s\n\nFiles that were not searched (%d):\n%s"
                        .formatted(
                                text,
                                skipped.size(),
                                String.join("\n", skipped.subList(0, Math.min(skipped.size(), SKIPPED_SHOWN))));
    }

    @Override
    public ToolSpec spec() {
        return spec;
    }

    @Override
    public boolean readsOnly() {
        return true;
    }

    @Override
    public Uni<ToolResult> call(JsonNode input, ToolContext context) {
        String query = input.path("query").asText();
        if (query.length() > MAX_QUERY_CHARS) {
            return Uni.createFrom()
                    .item(ToolResult.error("query may have " + MAX_QUERY_CHARS + " characters at most."));
        }
        return Uni.createFrom().item(() -> search(query, context));
    }

    private ToolResult search(String query, ToolContext context) {
        Span span = context.parent()
                .child(Spans.RETRIEVAL)
                .setAttribute(Spans.OPERATION, Spans.RETRIEVAL)
                .setAttribute(Spans.DATA_SOURCE_ID, "notes")
                .startSpan();
        try {
            if (context.parent().capturesContent()) {
                span.setAttribute(Spans.RETRIEVAL_QUERY, secrets.mask(query));
            }
            Found found = notes.search(context.workspace().notes(), query);
            List<Passage> chosen = found.passages().stream()
                    .map(passage -> new Passage(secrets.mask(passage.id()), secrets.mask(sourceOf(passage))))
                    .toList();
            span.setAttribute(Spans.RETRIEVER_VERSION, found.version());
            span.setAttribute(Spans.PASSAGES, chosen.stream().map(Passage::id).toList());
            return new ToolResult(describe(found), List.of(), false, null, chosen);
        } catch (Rejected e) {
            Spans.setError(span, e.failure().code());
            return ToolResult.error(e.failure().message());
        } finally {
            span.end();
        }
    }

    private static String describe(Document passage) {
        String heading = passage.metadata().getOrDefault(Passages.HEADING, "");
        return "[%s] %s".formatted(sourceOf(passage), heading).strip() + "\n" + passage.content();
    }

    private static String sourceOf(Document passage) {
        return passage.metadata().getOrDefault(Passages.SOURCE, "");
    }
}
