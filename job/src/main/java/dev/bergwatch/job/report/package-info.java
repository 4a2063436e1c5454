/** One table or one Parquet file as a self-contained HTML page. */
@NullMarked
package dev.bergwatch.job.report;

import org.jspecify.annotations.NullMarked;
