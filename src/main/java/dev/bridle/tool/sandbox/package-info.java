/** Runs commands inside bubblewrap where it works, and sees to it that none outlives its call. */
@NullMarked
package dev.bridle.tool.sandbox;

import org.jspecify.annotations.NullMarked;
