/** Commands that show what happened to one table, and what it holds. */
@NullMarked
package dev.bergwatch.job.inspect;

import org.jspecify.annotations.NullMarked;
