package dev.bridle.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The peers' counterpart of Bridle's {@code read_file}, without its checks. */
public final class FileTool {
    private final Path workspace;

    FileTool(Path workspace) {
        this.workspace = workspace;
    }

    @dev.langchain4j.agent.tool.Tool(name = "read_file", value = "Reads a file.")
    @org.springframework.ai.tool.annotation.Tool(name = "read_file", description = "Reads a file.")
    public String read(String path) throws IOException {
        return Files.readString(workspace.resolve(path));
    }
}
