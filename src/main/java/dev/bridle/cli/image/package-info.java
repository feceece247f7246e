/** Runs only while the native executable is built. */
@NullMarked
package dev.bridle.cli.image;

import org.jspecify.annotations.NullMarked;
