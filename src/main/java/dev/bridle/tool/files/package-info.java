/** Which files a tool may touch, and access to them that a symbolic link cannot redirect. */
@NullMarked
package dev.bridle.tool.files;

import org.jspecify.annotations.NullMarked;
