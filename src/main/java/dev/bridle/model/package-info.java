/** Any provider's reply as one stream of events, with aliases, retries and fallback. */
@NullMarked
package dev.bridle.model;

import org.jspecify.annotations.NullMarked;
