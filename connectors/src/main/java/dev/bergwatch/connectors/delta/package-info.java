/** Which files a snapshot added and removed, as events and as totals for each partition. */
@Internal
@NullMarked
package dev.bergwatch.connectors.delta;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
