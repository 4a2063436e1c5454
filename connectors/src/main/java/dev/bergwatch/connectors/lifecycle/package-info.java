/**
 * Decides from listings and UUIDs which tables were created, renamed and dropped. No Flink, no I/O.
 */
@Internal
@NullMarked
package dev.bergwatch.connectors.lifecycle;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
