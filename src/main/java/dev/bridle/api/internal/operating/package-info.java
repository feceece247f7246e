/** The routes for those who operate a server: runs and their ratings, usage, approvals, webhook deliveries and health. */
@NullMarked
package dev.bridle.api.internal.operating;

import org.jspecify.annotations.NullMarked;
