/** The root command, and the commands that have no package of their own. */
@NullMarked
package dev.bergwatch.job.cli;

import org.jspecify.annotations.NullMarked;
