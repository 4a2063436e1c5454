/** One table or one Parquet file as a self-contained HTML page. */
@Internal
@NullMarked
package dev.bergwatch.cli.report;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
