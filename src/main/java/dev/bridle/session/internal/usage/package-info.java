/** What model calls have used and cost: the ledger, its report, and estimates where a provider is silent. */
@NullMarked
package dev.bridle.session.internal.usage;

import org.jspecify.annotations.NullMarked;
