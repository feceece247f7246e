/** Holds a run against what its case expects. */
@NullMarked
package dev.bridle.eval.judge;

import org.jspecify.annotations.NullMarked;
