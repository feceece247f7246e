/** Who sends a request: bearer tokens, session tokens and OIDC. */
@NullMarked
package dev.bridle.api.internal.identity;

import org.jspecify.annotations.NullMarked;
