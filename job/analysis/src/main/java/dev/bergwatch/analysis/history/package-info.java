/** A table's metadata versions, and what changed from one to the next. */
@Internal
@NullMarked
package dev.bergwatch.analysis.history;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
