/** The console's database, and all that writes to it. */
@Internal
@NullMarked
package dev.bergwatch.console.store;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
