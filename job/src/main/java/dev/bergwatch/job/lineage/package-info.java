/** Table events as OpenLineage events. */
@Internal
@NullMarked
package dev.bergwatch.job.lineage;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
