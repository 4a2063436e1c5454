/** The job's wiring: the source, the feeds and where each goes. */
@Internal
@NullMarked
package dev.bergwatch.job.pipeline;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
