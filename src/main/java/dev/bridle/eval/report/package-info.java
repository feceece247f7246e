/** What a run did, read from its events: the facts, the debug report and its Markdown. */
@NullMarked
package dev.bridle.eval.report;

import org.jspecify.annotations.NullMarked;
