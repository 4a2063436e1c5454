/** The console: a process of its own that keeps the job's events, and shows them. */
@Internal
@NullMarked
package dev.bergwatch.console;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
