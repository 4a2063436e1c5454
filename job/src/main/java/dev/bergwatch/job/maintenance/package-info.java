/** Which tables need compaction or other upkeep, and the statement that does it. */
@NullMarked
package dev.bergwatch.job.maintenance;

import org.jspecify.annotations.NullMarked;
