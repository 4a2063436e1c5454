/** The Flink source: an enumerator that knows which tables exist, and readers that tail them. */
@NullMarked
package dev.bergwatch.connectors.source;

import org.jspecify.annotations.NullMarked;
