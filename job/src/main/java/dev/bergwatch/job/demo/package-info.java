/** The whole system in one process, with nothing installed. */
@NullMarked
package dev.bergwatch.job.demo;

import org.jspecify.annotations.NullMarked;
