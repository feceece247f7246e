/** Typed settings, one interface for each area, checked at start. */
@NullMarked
package dev.bridle.config;

import org.jspecify.annotations.NullMarked;
