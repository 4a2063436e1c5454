/** Arguments and options that several commands share. */
@Internal
@NullMarked
package dev.bergwatch.cli.options;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
