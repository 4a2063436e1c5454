/** Delivery over HTTP that is ordered, bounded and checkpointed, and never holds up a stream. */
@NullMarked
package dev.bergwatch.connectors.http;

import org.jspecify.annotations.NullMarked;
