/** The job's wiring, and running it inside this process. */
@NullMarked
package dev.bergwatch.job.pipeline;

import org.jspecify.annotations.NullMarked;
