/** The tools of MCP servers, over stdio, streamable HTTP and the older SSE transport. */
@NullMarked
package dev.bridle.tool.mcp;

import org.jspecify.annotations.NullMarked;
