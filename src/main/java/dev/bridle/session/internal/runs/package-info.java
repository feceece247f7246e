/** Runs as the routes need them: started by one request, waited for, searched, and continued from a bookmark. */
@NullMarked
package dev.bridle.session.internal.runs;

import org.jspecify.annotations.NullMarked;
