/** Rules and standing conditions that raise alerts, and where alerts are sent. */
@Internal
@NullMarked
package dev.bergwatch.analysis.alerts;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
