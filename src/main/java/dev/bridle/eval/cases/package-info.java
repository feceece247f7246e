/** Eval cases, and the files that hold them. */
@NullMarked
package dev.bridle.eval.cases;

import org.jspecify.annotations.NullMarked;
