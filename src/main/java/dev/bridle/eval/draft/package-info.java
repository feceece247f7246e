/** Turns a run into an eval case. */
@NullMarked
package dev.bridle.eval.draft;

import org.jspecify.annotations.NullMarked;
