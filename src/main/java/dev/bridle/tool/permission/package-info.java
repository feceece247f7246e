/** The allow, ask and deny rules, and the reading of the shell lines that they are held against. */
@NullMarked
package dev.bridle.tool.permission;

import org.jspecify.annotations.NullMarked;
