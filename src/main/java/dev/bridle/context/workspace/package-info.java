/** What a workspace tells a run: AGENTS.md, git state and skills. The agent can write all of it, so none is trusted. */
@NullMarked
package dev.bridle.context.workspace;

import org.jspecify.annotations.NullMarked;
