/** Arguments and options that several commands share. */
@NullMarked
package dev.bergwatch.job.options;

import org.jspecify.annotations.NullMarked;
