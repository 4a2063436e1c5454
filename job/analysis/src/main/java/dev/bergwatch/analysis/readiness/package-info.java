/** Tells when a time partition is complete, and when rows come after that. */
@Internal
@NullMarked
package dev.bergwatch.analysis.readiness;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
