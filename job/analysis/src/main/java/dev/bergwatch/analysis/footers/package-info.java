/** Parquet footers of new files, read beside the main feed. */
@Internal
@NullMarked
package dev.bergwatch.analysis.footers;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
