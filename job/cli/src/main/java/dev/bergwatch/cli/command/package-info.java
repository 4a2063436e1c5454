/** The root command, and the commands that have no package of their own. */
@Internal
@NullMarked
package dev.bergwatch.cli.command;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
