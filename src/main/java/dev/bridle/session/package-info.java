/** The log in the database, the ownership of runs and the fan-out to watchers. */
@NullMarked
package dev.bridle.session;

import org.jspecify.annotations.NullMarked;
