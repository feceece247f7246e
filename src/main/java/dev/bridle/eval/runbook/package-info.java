/** What to do when an alert fires. Applied to a run, a runbook gives that run's values and drafts its regression case. */
@NullMarked
package dev.bridle.eval.runbook;

import org.jspecify.annotations.NullMarked;
