/** Anthropic's Messages API. */
@NullMarked
package dev.bridle.model.anthropic;

import org.jspecify.annotations.NullMarked;
