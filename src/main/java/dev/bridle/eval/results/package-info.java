/** The results of eval runs: stored, compared and written out. */
@NullMarked
package dev.bridle.eval.results;

import org.jspecify.annotations.NullMarked;
