/** Models that need no provider: a script of turns, a queue of replies, and the demo. */
@NullMarked
package dev.bridle.model.scripted;

import org.jspecify.annotations.NullMarked;
