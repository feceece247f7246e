/** Turns settings and the environment into providers. */
@NullMarked
package dev.bridle.model.provider;

import org.jspecify.annotations.NullMarked;
