/** Ollama's own chat API. */
@NullMarked
package dev.bridle.model.ollama;

import org.jspecify.annotations.NullMarked;
