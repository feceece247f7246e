/** What stands before every route: where a request comes from, who sends it, and how much that user may use. */
@NullMarked
package dev.bridle.api.auth;

import org.jspecify.annotations.NullMarked;
