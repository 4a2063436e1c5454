/** The job's wiring, and running it inside this process. */
@Internal
@NullMarked
package dev.bergwatch.job.pipeline;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
