/** The built-in tools: a shell, a task list, and those that read, write and search files. */
@NullMarked
package dev.bridle.tool.builtin;

import org.jspecify.annotations.NullMarked;
