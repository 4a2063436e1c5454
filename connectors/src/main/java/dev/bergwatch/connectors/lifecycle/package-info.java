/**
 * Decides from listings and UUIDs which tables were created, renamed and dropped. No Flink, no I/O.
 */
@NullMarked
package dev.bergwatch.connectors.lifecycle;

import org.jspecify.annotations.NullMarked;
