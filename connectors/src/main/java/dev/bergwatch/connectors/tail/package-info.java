/**
 * From a table and a cursor to events, in plain Java. The Flink source and {@code replay} drive it.
 */
@NullMarked
package dev.bergwatch.connectors.tail;

import org.jspecify.annotations.NullMarked;
