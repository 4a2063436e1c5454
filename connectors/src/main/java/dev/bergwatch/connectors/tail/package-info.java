/**
 * From a table and a cursor to events, in plain Java. The Flink source and {@code replay} drive it.
 */
@Internal
@NullMarked
package dev.bergwatch.connectors.tail;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
