/** The command line. */
@NullMarked
package dev.bridle.cli;

import org.jspecify.annotations.NullMarked;
