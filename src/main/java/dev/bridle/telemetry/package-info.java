/** Span and metric names, in one place, and the masking of secrets. */
@NullMarked
package dev.bridle.telemetry;

import org.jspecify.annotations.NullMarked;
