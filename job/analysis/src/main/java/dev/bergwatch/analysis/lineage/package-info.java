/** Table events as OpenLineage events. */
@Internal
@NullMarked
package dev.bergwatch.analysis.lineage;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
