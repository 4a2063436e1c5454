/** Commands that show what happened to one table, and what it holds. */
@Internal
@NullMarked
package dev.bergwatch.cli.inspect;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
