/** The command line: the root command, what all commands share, and those without a package. */
@NullMarked
package dev.bergwatch.job.cli;

import org.jspecify.annotations.NullMarked;
