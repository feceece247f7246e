/** The loop: fold the log into a state, take the next step, append what happened. */
@NullMarked
package dev.bridle.agent;

import org.jspecify.annotations.NullMarked;
