/** Reports, recordings, replay, eval cases, runbooks and public benchmarks. */
@NullMarked
package dev.bridle.eval;

import org.jspecify.annotations.NullMarked;
