/** What the dialects share: the HTTP exchange, framing, error classes and a history that every vendor accepts. */
@NullMarked
package dev.bridle.model.wire;

import org.jspecify.annotations.NullMarked;
