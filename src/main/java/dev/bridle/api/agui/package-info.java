/** The AG-UI protocol as a view of a session's log. It keeps no state of its own. */
@NullMarked
package dev.bridle.api.agui;

import org.jspecify.annotations.NullMarked;
