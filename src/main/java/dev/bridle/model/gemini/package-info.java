/** Google's Gemini API. */
@NullMarked
package dev.bridle.model.gemini;

import org.jspecify.annotations.NullMarked;
