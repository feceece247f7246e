/** Data sources, migrations and the one writer, for SQLite and PostgreSQL. */
@NullMarked
package dev.bridle.store;

import org.jspecify.annotations.NullMarked;
