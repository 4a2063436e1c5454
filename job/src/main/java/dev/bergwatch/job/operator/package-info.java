/** The Flink operators that run the feeds. What they decide is in the analysis module. */
@Internal
@NullMarked
package dev.bergwatch.job.operator;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
