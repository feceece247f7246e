/** Retries, fallback and circuit breakers, with a span, metrics and a cost for each attempt. */
@NullMarked
package dev.bridle.model.chain;

import org.jspecify.annotations.NullMarked;
