/** Recordings, and playing one through today's loop, prompt and policy. */
@NullMarked
package dev.bridle.eval.replay;

import org.jspecify.annotations.NullMarked;
