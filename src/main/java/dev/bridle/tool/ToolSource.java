package dev.bridle.tool;

import io.smallrye.mutiny.Uni;
import java.util.List;

/** A CDI bean that gives tools which vary from run to run, such as an MCP server's. */
public interface ToolSource {

    /** Asked once a run, and must not block. A source that fails is logged and left out. */
    Uni<List<Tool>> tools(Workspace workspace);
}
