/** What happens before a command runs: where settings come from, how they are checked, and how a wrong one is told. */
@NullMarked
package dev.bridle.cli.boot;

import org.jspecify.annotations.NullMarked;
