/** Parquet footers of new files, read beside the main feed. */
@NullMarked
package dev.bergwatch.job.footers;

import org.jspecify.annotations.NullMarked;
