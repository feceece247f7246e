/** What each user has asked to be remembered from session to session. */
@NullMarked
package dev.bridle.context.memory;

import org.jspecify.annotations.NullMarked;
