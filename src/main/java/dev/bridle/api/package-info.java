/** The HTTP doors: REST, WebSocket and AG-UI. */
@NullMarked
package dev.bridle.api;

import org.jspecify.annotations.NullMarked;
