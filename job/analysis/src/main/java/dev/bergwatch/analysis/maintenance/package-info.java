/** Which tables need compaction or other upkeep, and the statement that does it. */
@Internal
@NullMarked
package dev.bergwatch.analysis.maintenance;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
