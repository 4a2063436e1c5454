/** The configuration file: read once, checked whole, every problem reported with its line. */
@NullMarked
package dev.bergwatch.job.config;

import org.jspecify.annotations.NullMarked;
