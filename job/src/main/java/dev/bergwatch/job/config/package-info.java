/** What the configuration file holds. Each feed reads its own section. */
@NullMarked
package dev.bergwatch.job.config;

import org.jspecify.annotations.NullMarked;
