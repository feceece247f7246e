package dev.bridle.tool.builtin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.schema.Json;
import dev.bridle.schema.Parameters;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.ToolSpec;
import dev.bridle.tool.Decision;
import dev.bridle.tool.Tool;
import dev.bridle.tool.ToolResult;
import dev.bridle.tool.Workspace;
import dev.bridle.tool.files.Place;
import dev.bridle.tool.files.WorkspaceFiles;
import dev.bridle.tool.internal.Abridged;
import dev.bridle.tool.internal.Diffs;
import dev.bridle.tool.internal.PolicyBound;
import dev.bridle.tool.internal.WritesOneFile;
import dev.bridle.tool.permission.Policy;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

@Singleton
public final class EditFileTool extends FileTool implements Abridged, PolicyBound, WritesOneFile {
    private static final int MAX_EDITS = 100;

    /** One edit at a time, so that two sessions which edit one file lose neither change. */
    private static final Object EDITING = new Object();

    private record Edited(TextFile before, Draft after, String report) {}

    private final WorkspaceFiles files;
    private final Predicate<Place> unquotable;

    @Inject
    public EditFileTool(WorkspaceFiles files, Policy policy) {
        this(files, policy.guarded("read_file", Decision.DENY, Decision.ASK));
    }

    /** With no rules to say what may be read, its errors show nothing of a file. */
    public EditFileTool(WorkspaceFiles files) {
        this(files, (Predicate<Place>) file -> true);
    }

    private EditFileTool(WorkspaceFiles files, Predicate<Place> unquotable) {
        super(
                "edit_file",
                "Replace some text in a file. Give oldText and newText, or several edits.",
                Parameters.create()
                        .required("path", filePath())
                        .optional("oldText", oldText())
                        .optional("newText", newText())
                        .optional("replaceAll", Parameters.bool("Replace every occurrence"))
                        .optional("edits", editList()));
        this.files = files;
        this.unquotable = unquotable;
    }

    @Override
    public Optional<ToolSpec> briefSpec() {
        return Optional.of(ToolSpec.of(
                "edit_file",
                "Replace some text in a file.",
                Parameters.create()
                        .required("path", filePath())
                        .required("oldText", oldText())
                        .required("newText", newText())));
    }

    @Override
    public Tool under(Policy policy) {
        return new EditFileTool(files, policy);
    }

    @Override
    ToolResult work(Workspace workspace, String path, JsonNode input) throws IOException {
        Place file = files.toWrite(workspace, path);
        synchronized (EDITING) {
            Edited edited = planned(file, input);
            files.replace(file, edited.after().bytes());
            return ToolResult.of(edited.report());
        }
    }

    @Override
    public String diff(JsonNode input, Workspace workspace) throws IOException {
        Place file = files.toWrite(workspace, input.path("path").asText());
        Edited edited = planned(file, input);
        return Diffs.orReason(
                file.name(), edited.before().bytes(), edited.after().bytes());
    }

    private Edited planned(Place file, JsonNode input) throws IOException {
        List<JsonNode> edits = edits(input);
        TextFile before = TextFile.of(read(file));
        Draft draft = new Draft(file.name(), before, !unquotable.test(file));
        List<String> places = new ArrayList<>();
        for (JsonNode edit : edits) {
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedIOException();
            }
            try {
                places.add(draft.replace(
                        edit.path("oldText").asText(),
                        edit.path("newText").asText(),
                        edit.path("replaceAll")
                                .asBoolean(input.path("replaceAll").asBoolean())));
            } catch (Rejected e) {
                throw edits.size() == 1
                        ? e
                        : Rejected.badInput("Nothing was changed, since edit " + (places.size() + 1) + " failed: "
                                + e.failure().message());
            }
        }
        String written = String.join("", input.findValuesAsText("newText"));
        return new Edited(
                before,
                draft,
                "Edited " + file.name() + " at " + String.join(", ", places) + "." + maskNotice(written));
    }

    /** The schema cannot say "one or the other", since some providers refuse a choice at its top. */
    private static List<JsonNode> edits(JsonNode input) {
        List<JsonNode> listed = input.path("edits").valueStream().toList();
        if (listed.isEmpty() ? !input.has("oldText") || !input.has("newText") : input.has("oldText")) {
            throw Rejected.badInput("Give either oldText and newText, or edits.");
        }
        return listed.isEmpty() ? List.of(input) : listed;
    }

    private byte[] read(Place file) throws IOException {
        try (InputStream in = files.open(file)) {
            byte[] bytes = in.readNBytes(Draft.MAX_CHARS + 1);
            if (bytes.length > Draft.MAX_CHARS) {
                throw Rejected.badInput(file.name() + " is larger than " + (Draft.MAX_CHARS >> 20) + " MB; use bash.");
            }
            if (Lines.isBinary(bytes, bytes.length)) {
                throw Rejected.badInput(file.name() + " is a binary file, not UTF-8 text.");
            }
            return bytes;
        }
    }

    private static ObjectNode editList() {
        Parameters edit = Parameters.create()
                .required("oldText", Json.object().put("type", "string").put("minLength", 1))
                .required("newText", Json.object().put("type", "string"))
                .optional("replaceAll", Json.object().put("type", "boolean"));
        return Parameters.list("Applied in order, all or none", edit.toSchema()).put("maxItems", MAX_EDITS);
    }

    private static ObjectNode oldText() {
        return Parameters.string("The exact text to replace, which must occur once")
                .put("minLength", 1);
    }

    private static ObjectNode newText() {
        return Parameters.string("What takes its place");
    }
}
