package dev.bridle.tool.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.schema.Parameters;
import dev.bridle.tool.ToolResult;
import dev.bridle.tool.Workspace;
import dev.bridle.tool.files.Place;
import dev.bridle.tool.files.WorkspaceFiles;
import jakarta.inject.Singleton;
import java.io.IOException;

@Singleton
public final class WriteFileTool extends FileTool {
    private final WorkspaceFiles files;

    public WriteFileTool(WorkspaceFiles files) {
        super(
                "write_file",
                "Create a file, and its folders, or replace all that it holds.",
                Parameters.create()
                        .required("path", filePath())
                        .required("content", Parameters.string("The whole text of the file")));
        this.files = files;
    }

    @Override
    ToolResult work(Workspace workspace, String path, JsonNode input) throws IOException {
        Place file = files.toWrite(workspace, path);
        byte[] content = input.path("content").asText().getBytes(UTF_8);
        files.replace(file, content);
        return ToolResult.of("Wrote " + content.length + " bytes to " + file.name() + ".");
    }
}
