/** OpenAI's two dialects: Chat Completions, which most other vendors also speak, and Responses. */
@NullMarked
package dev.bridle.model.openai;

import org.jspecify.annotations.NullMarked;
