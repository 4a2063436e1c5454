/** Table events as OpenLineage events. */
@NullMarked
package dev.bergwatch.job.lineage;

import org.jspecify.annotations.NullMarked;
