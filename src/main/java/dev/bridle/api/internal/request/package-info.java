/** What several routes share in reading a request and in streaming an answer. */
@NullMarked
package dev.bridle.api.internal.request;

import org.jspecify.annotations.NullMarked;
