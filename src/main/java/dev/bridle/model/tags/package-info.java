/** Reasoning and tool calls that a model writes into its text, between tags. */
@NullMarked
package dev.bridle.model.tags;

import org.jspecify.annotations.NullMarked;
