/** The vocabulary: messages, blocks, replies, tools and usage, as plain records with their JSON form. */
@NullMarked
package dev.bridle.schema;

import org.jspecify.annotations.NullMarked;
