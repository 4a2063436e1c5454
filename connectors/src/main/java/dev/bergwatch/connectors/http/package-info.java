/** Delivery over HTTP that is ordered, bounded and checkpointed, and never holds up a stream. */
@Internal
@NullMarked
package dev.bergwatch.connectors.http;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
