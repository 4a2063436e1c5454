/** The Flink source: an enumerator that knows which tables exist, and readers that tail them. */
@Internal
@NullMarked
package dev.bergwatch.connectors.source;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
