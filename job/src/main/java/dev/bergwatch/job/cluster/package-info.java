/** The entry point of the jar for an existing Flink cluster. */
@NullMarked
package dev.bergwatch.job.cluster;

import org.jspecify.annotations.NullMarked;
