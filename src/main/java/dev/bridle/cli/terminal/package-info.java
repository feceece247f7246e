/**
 * A session as a terminal shows it, for {@code chat} and {@code run}. Like the web page, it only sends commands and
 * reads events, so it works the same on a session in this process and on one in a server.
 */
@NullMarked
package dev.bridle.cli.terminal;

import org.jspecify.annotations.NullMarked;
