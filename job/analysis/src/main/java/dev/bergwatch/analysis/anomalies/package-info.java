/** Learns what is usual for a table, and tells what is not. */
@Internal
@NullMarked
package dev.bergwatch.analysis.anomalies;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
