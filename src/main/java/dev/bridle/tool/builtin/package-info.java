/** The six tools that work on a workspace: a shell, and reading, writing and searching files. */
@NullMarked
package dev.bridle.tool.builtin;

import org.jspecify.annotations.NullMarked;
