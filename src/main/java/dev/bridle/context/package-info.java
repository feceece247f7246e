/** What the model is shown: prompts, skills, memory, notes and compaction. */
@NullMarked
package dev.bridle.context;

import org.jspecify.annotations.NullMarked;
