/** Reasons to poll a table before its turn: sweeps of a catalog's pointers, and messages. */
@Internal
@NullMarked
package dev.bergwatch.connectors.detect;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
