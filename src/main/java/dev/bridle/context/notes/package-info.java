/** Search over a folder of notes: files are split into passages by heading and ranked by BM25. */
@NullMarked
package dev.bridle.context.notes;

import org.jspecify.annotations.NullMarked;
