/**
 * Public benchmarks, read from the user's own copy of their data. A {@link dev.bridle.eval.bench.Benchmark} turns that
 * copy into tasks; running, resuming and counting are the same for all of them.
 */
@NullMarked
package dev.bridle.eval.bench;

import org.jspecify.annotations.NullMarked;
