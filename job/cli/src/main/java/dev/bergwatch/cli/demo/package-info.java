/** The whole system in one process, with nothing installed. */
@Internal
@NullMarked
package dev.bergwatch.cli.demo;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
