/** Tools, the permissions that guard them and the executor that times them. */
@NullMarked
package dev.bridle.tool;

import org.jspecify.annotations.NullMarked;
