/** Holds a commit's column totals against limits. */
@Internal
@NullMarked
package dev.bergwatch.analysis.quality;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
