/** The parts of evals, reports and benchmarks that are not public API. */
@NullMarked
package dev.bridle.eval.internal;

import org.jspecify.annotations.NullMarked;
