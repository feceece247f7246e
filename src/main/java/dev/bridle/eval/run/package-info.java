/** Runs suites: each attempt in its own folder, as its own user. */
@NullMarked
package dev.bridle.eval.run;

import org.jspecify.annotations.NullMarked;
