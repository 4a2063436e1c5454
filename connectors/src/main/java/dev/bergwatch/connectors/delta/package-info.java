/** Which files a snapshot added and removed, as events and as totals for each partition. */
@NullMarked
package dev.bergwatch.connectors.delta;

import org.jspecify.annotations.NullMarked;
