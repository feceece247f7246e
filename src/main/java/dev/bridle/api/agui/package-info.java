/** The AG-UI protocol as a view of a session's log. All that it stores is which session a thread has. */
@NullMarked
package dev.bridle.api.agui;

import org.jspecify.annotations.NullMarked;
