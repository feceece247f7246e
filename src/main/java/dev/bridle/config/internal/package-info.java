/** Settings whose interfaces are not public API, and the constraints that any setting may declare. */
@NullMarked
package dev.bridle.config.internal;

import org.jspecify.annotations.NullMarked;
