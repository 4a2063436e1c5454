/** Questions about a table's live files, answered by Iceberg's own planners. Nothing is written. */
@Internal
@NullMarked
package dev.bergwatch.connectors.scan;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
